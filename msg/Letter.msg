# Internal. Identifies a message that one actor said for others to hear.
string speaker
string topic
string key
