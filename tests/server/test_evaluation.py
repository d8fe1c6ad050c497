import pytest

from boards import DATA, request
from snakeleague import Player, SnakeleagueError

# Left leads into a pocket of two cells, under its own long body.
POCKET = [(2, 0), (2, 1), (1, 1), (0, 1), *((0, y) for y in range(2, 9))]
BODY = request([POCKET, [(8, 8), (8, 7), (8, 6)]])


@pytest.mark.parametrize("simulations", [0, 300])
def test_a_dead_end_is_unlikely_and_worth_a_loss(simulations):
    player = Player(simulations=simulations)
    found = player.evaluate(BODY)
    assert list(found) == [player.move(BODY), "left"] == ["right", "left"]
    assert sum(each.probability for each in found.values()) == pytest.approx(1)
    assert found["left"].value < -0.8 < 0 < found["right"].value


def test_any_network_evaluates_and_nothing_else():
    assert Player(DATA / "checkpoints-1/mlp.safetensors").evaluate(BODY).keys() == {"left", "right"}
    with pytest.raises(SnakeleagueError, match="only networks"):
        Player("heuristic").evaluate(BODY)
