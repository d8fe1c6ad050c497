"""Working out from the headings which column plays which role."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from snakeleague.errors import SnakeleagueError
from snakeleague.records.results.cells import heading, quoted
from snakeleague.records.results.reading import Reading

# Each role's usual headings, as `heading` reduces them.
_USUAL = {
    "a": "a playera player1 p1 modela teama team1 snakea snake1 home hometeam white whiteid",
    "b": "b playerb player2 p2 modelb teamb team2 snakeb snake2 away awayteam black blackid",
    "score-a": "score1",
    "score-b": "score2",
    "winner-score": "winnerscore winnerpoints winnergoals winningscore wscore wpts",
    "loser-score": "loserscore loserpoints losergoals losingscore lscore lpts",
    "result": "result outcome",
    "score": "score scoreline",
    "winner": "winner winnername",
    "loser": "loser losername",
    "wins": "wins win won w victories",
    "draws": "draws draw drawn drew ties tie tied stalemates winnertie",
    "losses": "losses loss lost l defeats",
    "count": "count counts frequency freq times occurrences games matches",
    "game": "game gameid match matchid race raceid",
    "player": "player playername name snake",
    "place": "place rank position placement finish",
    # Any number of columns may have these.
    "status": "status",
    "finished": "finished complete completed done valid",
    "unfinished": "unfinished incomplete aborted abandoned cancelled canceled dnf forfeit "
    "retired truncated void walkover",
    "remark": "termination reason endreason ending method state error note notes comment "
    "comments remark remarks victorystatus",
    "maybe-count": "n total weight weights repeats repetitions reps multiplier multiplicity "
    "played qty quantity",
}
_ROLE_OF = {name: role for role, names in _USUAL.items() for name in names.split()}
_ROLE_OF |= {
    name: role
    for side, won in (("a", "wins"), ("b", "losses"))
    for role, words in ((f"score-{side}", "score goals"), (won, "wins won win winner"))
    for word in words.split()
    for usual in _USUAL[side].split()
    for name in (usual + word, word + usual)
}
_FILLER = r"(?:n|no|nr|num|number|of|total|count|is|was|final|games?|match|matches)*"
_DRESSED = re.compile(
    _FILLER + "(wins|won|draws?|drawn|ties?|tied|losses|lost|result|outcome|score|status|finished"
    "|completed?|unfinished|aborted|games|matches|gamecount|matchcount)(?:played)?" + _FILLER
)
_LABEL = re.compile(r".*(id|date|time|season|year|week|round|event|tournament|seed|index)|")

_ENDINGS = ("status", "finished", "unfinished", "remark")
# Columns that tell who won. All that a table has must agree.
_OUTCOMES = [("score-a", "score-b"), ("wins", "losses"), ("result",), ("winner",), ("loser",)]
_MARGINS = [("winner-score", "loser-score"), ("score",)]
_BEARING = {"score-a", "score-b", "wins", "draws", "losses", "count", "maybe-count"}


@dataclass(frozen=True)
class Columns:
    """What a table's columns are for."""

    headings: Sequence[str]
    at: dict[str, int]  # by role
    endings: dict[int, str]  # the roles of the columns that may say that a game did not finish
    unknown: list[int]  # beside wins and losses with no draws, and so perhaps the draws
    ids: list[int]  # that tell one two-player game from another

    @property
    def used(self) -> list[int]:
        return [*self.at.values(), *self.endings, *self.unknown, *self.ids]


def _role(key: str) -> str | None:
    """`num_draws` and `Games drawn` are the draws too."""
    if key not in _ROLE_OF and len(key) < 40 and (dressed := _DRESSED.fullmatch(key)):
        return _ROLE_OF.get(dressed[1], "count")
    return _ROLE_OF.get(key)


def _positions(keys: list[str], reading: Reading) -> dict[str, list[int]] | None:
    """The columns that could have each role, or None if one that the user named is missing."""
    found = {
        role: [i for i, key in enumerate(keys) if key == heading(name)]
        for role, name in reading.columns.items()
    }
    if not all(found.values()):
        return None
    taken = {i for positions in found.values() for i in positions}
    if len(taken) < len(found):
        raise SnakeleagueError("one column is named for two roles")
    ignored = set(map(heading, reading.ignored))
    free = {i: key for i, key in enumerate(keys) if i not in taken and key not in ignored}
    for i, key in free.items():
        role = _role(key)
        if key in ("d", "t") and {"wins", "losses"} <= {*map(_role, keys)}:
            role = "draws"
        if role not in reading.columns:
            found.setdefault(role or "unknown", []).append(i)
    return found


def _layouts(found: set[str], named: set[str]) -> list[list[str]]:
    """The sets of roles that make a complete table, with every role that the user named."""

    def present(groups: Sequence[Sequence[str]]) -> list[str]:
        whole = [group for group in groups if found.issuperset(group)]
        chosen = [group for group in whole if named.intersection(group)]
        return [role for group in chosen or whole for role in group]

    extras = [role for role in ("draws", "count") if role in found]
    layouts = []
    if {"a", "b"} <= found and not {"winner", "loser"} <= named:
        if outcomes := present(_OUTCOMES + _MARGINS):
            layouts.append(["a", "b", *outcomes, *extras])
    elif {"winner", "loser"} <= found:
        layouts.append(["winner", "loser", *present([("result",), *_MARGINS]), *extras])
    if {"game", "player", "place"} <= found:
        layouts.append(["game", "player", "place"])
    return [roles for roles in layouts if named <= set(roles)]


def find_columns(headings: Sequence[str], reading: Reading) -> Columns | None:
    """Each column's role, or None if these are not the headings of a match table."""
    keys = [heading(text) for text in headings]
    found = _positions(keys, reading)
    if not found or not (layouts := _layouts(set(found), set(reading.columns))):
        return None
    if len(layouts) > 1:
        raise SnakeleagueError(
            "a row may be a whole game or one player's place in it; say which with --place or "
            f"--{layouts[0][0]}"
        )
    roles = layouts[0]
    if "wins" in roles and "count" not in roles and "maybe-count" in found:  # it can be checked
        roles = [*roles, "count"]
        found["count"] = found.pop("maybe-count")
    for role in roles:
        if len(found[role]) > 1:
            rivals = " and ".join(quoted(headings[i]) for i in found[role])
            raise SnakeleagueError(f"the columns {rivals} could each be '{role}'; --ignore one")

    # Naming one way to tell the winner sets the others aside.
    chose = any(role in reading.columns for group in _OUTCOMES for role in group)
    doubtful = _BEARING - set(roles) - ({"score-a", "score-b"} if chose else set())
    if "wins" in roles:
        doubtful |= set(roles) - {"a", "b", "wins", "draws", "losses", "count", "score"}
    for i in sorted(i for role in doubtful for i in found.get(role, [])):
        raise SnakeleagueError(
            f"the column {quoted(headings[i])} may bear on who won, or on how many games a row "
            "stands for; name it with a flag such as --count, or set it aside with --ignore"
        )

    unknown = found.get("unknown", []) if "wins" in roles and "draws" not in roles else []
    columns = Columns(
        headings,
        {role: found[role][0] for role in roles},
        {i: role for role in _ENDINGS for i in found.get(role, [])},
        [i for i in unknown if not _LABEL.fullmatch(keys[i])],
        [i for i in found.get("game", []) if keys[i] == "gameid" and "game" not in roles],
    )
    known = {"", *map(heading, reading.ignored), *(keys[i] for i in columns.used)}
    if unread := [quoted(headings[i]) for i, key in enumerate(keys) if key not in known]:
        reading.warn(f"columns not read: {', '.join(unread[:20])}{', ...' * (len(unread) > 20)}")
    return columns


def no_columns(headings: Sequence[str], reading: Reading) -> SnakeleagueError:
    """Explain why `find_columns` found nothing."""
    shown = ", ".join(quoted(text) for text in headings[:12])
    keys = {heading(text) for text in headings}
    for role, name in reading.columns.items():
        if heading(name) not in keys:
            return SnakeleagueError(f"no column {quoted(name)} for --{role} among {shown}")
    return SnakeleagueError(
        f"cannot tell who played and who won from the columns {shown}\n"
        "Expected a,b,result or winner,loser or home_team,away_team,home_score,away_score or "
        "model_a,model_b,winner or game,player,place.\n"
        "Name other columns with flags such as --a, --b and --result. For a square table, use "
        "--matrix wins or --matrix payoffs."
    )
