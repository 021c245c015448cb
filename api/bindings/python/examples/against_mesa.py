"""Times the rumour among 200, run until it dies, in kith and in Mesa, on one core."""

import statistics
import time

import mesa
import rumour

SIZE = 200
RUNS = 1000
ROUNDS = 5


class Person(mesa.Agent):
    heard = spreading = False

    def tell(self) -> None:
        other = self
        while other is self:
            other = self.random.choice(self.model.people)
        if other.heard:
            self.spreading = False
        else:
            other.heard = other.spreading = True


class Rumour(mesa.Model):
    def __init__(self, seed: int) -> None:
        super().__init__(seed=seed)
        self.people = list(Person.create_agents(self, SIZE))
        self.people[0].heard = self.people[0].spreading = True

    def step(self) -> None:
        spreaders = self.agents.select(lambda person: person.spreading)
        spreaders.shuffle_do("tell")
        self.running = len(spreaders) > 0


def in_mesa() -> float:
    shares = []
    for seed in range(RUNS):
        model = Rumour(seed)
        model.run_model()
        shares.append(sum(person.heard for person in model.people) / SIZE)
    return statistics.mean(shares)


def in_kith() -> float:
    return rumour.reach(rumour.crowd(SIZE), RUNS, jobs=1).mean()


if __name__ == "__main__":
    names = {in_mesa: f"Mesa {mesa.__version__}", in_kith: "kith"}
    speeds = {model: [] for model in names}
    heard = {}
    for _ in range(ROUNDS):
        for model in names:
            began = time.process_time()
            heard[model] = model()
            speeds[model].append(RUNS / (time.process_time() - began))
    medians = {model: statistics.median(speeds[model]) for model in names}
    for model, name in names.items():
        print(f"{name}: {medians[model]:.0f} runs a second; {heard[model]:.1%} heard")
    print(f"kith makes {medians[in_kith] / medians[in_mesa]:.2f} times as many")
