import rm_sim


class Ahead(rm_sim.Controller):
    def act(self, observation):
        return 2.0, 0.0, 0.0
