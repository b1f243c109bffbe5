import rm_sim


class Still(rm_sim.Controller):
    def act(self, observation):
        return 0.0, 0.0, 0.0
