"""Requests as the ladder sends them: with the dead, and a latency for those that just moved."""

from snakeleague.coach.position import alive


def ladder_request(story, board, you):
    body, before = board.to_request(you), story.positions[max(board.turn - 1, 0)].board
    snakes = {
        snake: board.to_request(snake)["you"]
        | {"latency": "40" if board.turn and snake in alive(before) else "0"}
        for snake in story.cast
    }
    body["game"]["ruleset"]["version"] = "v1.0.0"
    body["board"]["snakes"], body["you"] = list(snakes.values()), snakes[you]
    return body
