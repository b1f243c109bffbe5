version: 1
arena: {rules: classic, red: hunter, blue: hunter}
