"""Working out from the headings which column plays which role."""

from collections.abc import Sequence

from snakeleague.errors import SnakeleagueError
from snakeleague.ratings.read.cells import heading, quoted
from snakeleague.ratings.read.reading import Reading

# Each role's usual headings, as `heading` reduces them.
_USUAL = {
    "a": "a playera player1 p1 modela teama team1 snakea snake1 home hometeam white",
    "b": "b playerb player2 p2 modelb teamb team2 snakeb snake2 away awayteam black",
    "score-a": "scorea ascore score1 homescore homegoals",
    "score-b": "scoreb bscore score2 awayscore awaygoals",
    "result": "result outcome",
    "winner": "winner winnername",
    "loser": "loser losername",
    "draw": "draw tie isdraw",
    "wins": "wins",
    "draws": "draws ties",
    "losses": "losses",
    "game": "game gameid match matchid race raceid",
    "player": "player playername name snake",
    "place": "place rank position placement finish",
}
_ROLE_OF = {name: role for role, names in _USUAL.items() for name in names.split()}

# The roles that make a complete table, and those it may have too. The first that fits is taken.
_LAYOUTS: list[tuple[list[str], list[str]]] = [
    (["a", "b", "score-a", "score-b"], []),
    (["a", "b", "wins", "losses"], ["draws"]),
    (["a", "b", "result"], []),
    (["a", "b", "winner"], ["draw"]),
    (["winner", "loser"], ["draw", "result"]),
    (["game", "player", "place"], []),
]


def find_columns(headings: Sequence[str], reading: Reading) -> dict[str, int] | None:
    """The position of each role, or None if these are not the headings of a match table."""
    keys = [heading(text) for text in headings]
    found = {
        role: [i for i, key in enumerate(keys) if key == heading(name)]
        for role, name in reading.columns.items()
    }
    if not all(found.values()):
        return None
    taken = {i for positions in found.values() for i in positions}
    if len(taken) < len(found):
        raise SnakeleagueError("one column is named for two roles")
    for i, key in enumerate(keys):
        if key in _ROLE_OF and _ROLE_OF[key] not in reading.columns and i not in taken:
            found.setdefault(_ROLE_OF[key], []).append(i)

    fitting = [
        [*needed, *(role for role in optional if role in found)]
        for needed, optional in _LAYOUTS
        if set(needed) <= set(found) and set(reading.columns) <= {*needed, *optional}
    ]
    if not fitting:
        return None
    for role in fitting[0]:
        if len(found[role]) > 1:
            rivals = " and ".join(quoted(headings[i]) for i in found[role])
            raise SnakeleagueError(f"the columns {rivals} could each be '{role}'; rename one")
    columns = {role: found[role][0] for role in fitting[0]}
    if len(fitting) > 1:
        used = ", ".join(quoted(headings[i]) for i in columns.values())
        reading.warn(f"more than one set of columns tells who won; using {used}")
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
