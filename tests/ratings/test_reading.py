import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from snakeleague.errors import SnakeleagueError
from snakeleague.ratings.read import Reading, read_matches, read_payoffs, read_wins
from snakeleague.ratings.tally import tally

CLEAN = "a,b,result\nZoé,Bo,1\nBo,Cy,0.5\nZoé,Cy,0\n"
MEANS = {("Bo", "Zoé"): [0, 0, 1], ("Bo", "Cy"): [0, 1, 0], ("Cy", "Zoé"): [1, 0, 0]}


def meetings(reading):
    games, found = tally(reading.results), {}
    for a, b, counts in zip(games.a, games.b, games.meetings.T.tolist(), strict=True):
        a, b = games.names[a], games.names[b]
        found[min(a, b), max(a, b)] = counts if a < b else counts[::-1]
    return found


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("reading") / "matches.csv"


@pytest.fixture(scope="module")
def read(path):
    def run(content, reader=read_matches, **options):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        reading = Reading(**options)
        reader(path, reading)
        return reading

    return run


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t").replace("é", "e\u0301", 1),
        CLEAN.replace("\n", ",,\n,,,,\n"),
        CLEAN.replace("Bo,Cy", "a,b,result\nBo,Cy"),
        "sep=;\nSpring, 2024;;\n\n A ;B;RESULT\nZoé ;Bo;1\n\nBo;Cy;0,5\nZoé;Cy;0\n",
        "White,Black,Result\nZoé,Bo,1-0\nBo,Cy,1/2-1/2\nZoé,Cy,0-1\n",
        "a,b,result\nZoé,Bo,Win\nBo,Cy,½\nZoé,Cy,Cy\n",
        "home,away,result\nZoé,Bo,H\nBo,Cy,D\nZoé,Cy,A\n",
        "Home Team,Away Team,Home Score,Away Score\nZoé,Bo,10,9\nBo,Cy,0,0\nZoé,Cy,1,2\n",
        "model_a,model_b,winner\nZoé,Bo,model_a\nBo,Cy,tie (bothbad)\nZoé,Cy,model_b\n",
        "winner,loser,draw\nZoé,Bo,\nBo,Cy,yes\nCy,Zoé,no\n",
        "a,b,wins,draws,losses\nZoé,Bo,1,0,0\nBo,Cy,0,1,0\nZoé,Cy,0,0,1\n",
        "game,player,place\n1,Zoé,1st\n2,Bo,=1\n1,Bo,2nd\n2,Cy,T1\n3,Zoé,2\n3,Cy,1\n",
        lines(
            {"a": "Zoé", "b": "Bo", "result": 1, "moves": [1]},
            {"result": 0.5, "b": "Cy", "a": "Bo"},
            {"winner": "Cy", "loser": "Zoé"},
        ),
        json.dumps(list(csv.DictReader(io.StringIO(CLEAN))), indent=2),
    ],
)
def test_every_spelling_means_the_same(read, text):
    assert meetings(read(text)) == MEANS


def test_other_columns_can_be_named(read):
    text = CLEAN.replace("a,b,result", "Red,Blue,Points")
    assert meetings(read(text, columns={"a": "red", "b": "blue", "result": "points"})) == MEANS
    with pytest.raises(SnakeleagueError, match="no column 'green' for --a"):
        read(text, columns={"a": "green"})


def test_a_skipped_title_is_reported(read):
    assert "line 1: skipped 'Spring cup'" in read("Spring cup\n" + CLEAN).warnings[0]


def test_a_reused_game_id_is_reported(read):
    text = "game,player,place\n1,x,1\n1,y,2\n2,x,1\n2,y,2\n"
    assert read(text).warnings == []
    assert "line 4: game '2' lists a player more" in read(text + "2,y,1\n2,x,2\n").warnings[0]


def test_a_half_filled_win_table_is_reported(read):
    reading = read(",x,y,z\nx,,3,\ny,,,1\nz,,2,\n", read_wins)
    assert meetings(reading) == {("x", "y"): [3, 0, 0], ("y", "z"): [1, 0, 2]}
    assert "line 3, under 'x': no number" in reading.warnings[0]
    assert "such cells: 1" in reading.warnings[0]


def test_players_named_like_results(read):
    assert meetings(read("a,b,winner\nB,A,A\nD,A,D\n")) == {
        ("A", "B"): [1, 0, 0],
        ("A", "D"): [0, 0, 1],
    }
    assert meetings(read("a,b,result\n0,1,1\n")) == {("0", "1"): [1, 0, 0]}


def test_an_ambiguous_number_is_settled_by_the_user(read):
    text = "a;b;score_a;score_b\nx;y;1.234;900\n"
    assert meetings(read(text, decimal=",")) == {("x", "y"): [1, 0, 0]}
    assert meetings(read(text, decimal=".")) == {("x", "y"): [0, 0, 1]}
    with pytest.raises(SnakeleagueError, match=r"line 2: '1\.234'.*--decimal"):
        read(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (CLEAN.encode("cp1252"), "not UTF-8"),
        ("x,y\n1,2\n", "from the columns 'x', 'y'"),
        ("a,b,result,Result\nx,y,1,0\n", "could each be 'result'"),
        (CLEAN + "\nBo,Cy,2\n", "line 6: the result '2'"),
        (CLEAN + "Bo,Cy,\n", "line 5: the result is missing"),
        (CLEAN + "Bo,,1\n", "line 5: a player's name is missing"),
        (CLEAN + "Bo,Cy\n", "line 5: .* no 'result'"),
        (CLEAN + "Bo,Cy,0,5\n", "line 5: the row has more cells"),
        (CLEAN + '"Bo,Cy,1\nBo,Cy,1\n', "line 5: broken CSV"),
        ('a,b,result,"my\nnote"\nx,y,1,"two\nlines"\nx,y,?,\n', "line 5: the result"),
        ("winner,loser\n" + "x,y\n" * 4500 + "x,\n", "line 4502"),
        ("winner,loser\nx,y\nDraw,Draw\n", "line 3: the winner is 'Draw'"),
        ("a,b,winner\nb,a,a\n", "line 2: 'a' is both"),
        ("home,away,home_score,away_score\nx,y,NA,NA\n", "line 2: 'NA' is not a number"),
        ("game,player,place\n1,x,1\n1,y,2\n2,x,1\n", "line 4: game '2' has only one"),
        ('{"winner": "x", "loser": "y"}\n{"winner": "x"', "line 2: "),
        ('{"winner": "x", "loser": ["y"]}', "line 1: 'loser' must be"),
        ('# cup\n{"winner": "x", "loser": "y"}', "line 1: '# cup' is not JSON"),
        ("x" * 4_000_001, "past the limit"),
    ],
    ids=lambda value: ascii(value[-30:]),
)
def test_bad_input_is_named(read, text, message):
    with pytest.raises(SnakeleagueError, match=r"matches\.csv: .*" + message):
        read(text)


names = st.text("abé,;\"'=1", min_size=1, max_size=3).map(lambda name: name + "x")


@given(
    st.lists(st.tuples(names, names, st.sampled_from([0, 0.5, 1])), min_size=1),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_what_a_csv_writer_writes_is_read_back(read, rows, separator, quoting):
    text, expected = io.StringIO(), Reading()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([("a", "b", "result"), *rows])
    for a, b, score in rows:
        expected.results.add_pair(a, b, score == 1, score == 0.5, score == 0)
    assert meetings(read(text.getvalue())) == meetings(expected)


@given(st.integers(0, 60), st.text(',;"\n\r{}[]-.01a\0½', max_size=6), st.integers(0, 4))
def test_damaged_files_are_read_or_refused(read, at, noise, cut):
    files = [
        (CLEAN, read_matches),
        (lines({"a": "x", "b": "y", "result": 1}) * 2, read_matches),
        (",x,y,z\nx,0,1,2\ny,3,0,4\nz,5,6,0\n", read_wins),
    ]
    for text, reader in files:
        try:
            outcome = meetings(read(text[:at] + noise + text[at + cut :], reader))
        except SnakeleagueError as error:
            outcome = str(error)
        assert isinstance(outcome, dict) or "matches.csv: " in outcome


@pytest.mark.parametrize(
    "text",
    [
        "team,x,y\nx,0,2.5\ny,1.5,0\n",
        "Wins;;\n\n;Y;X;\nx;2,5;-;\ny;;1,5;\n",
        '"x","y"\n"x",NA,2.5\n"y",1.5,NA\n',
    ],
)
def test_win_tables(read, text):
    assert meetings(read(text, read_wins)) == {("x", "y"): [2, 1, 1]}


@pytest.mark.parametrize(
    ("text", "reader", "message"),
    [
        (",x,y\nx,0,0.7\ny,0.3,0\n", read_wins, "line 2, under 'y'.*--matrix payoffs"),
        (",x,y\nx,0,1\nz,1,0\n", read_wins, "line 3: 'z' has a row but no column"),
        (",x,y,z\nx,0,1,1\ny,1,0,1\n", read_wins, "'z' has no row"),
        (",x,y\nx,0,1\ny,,0\n", read_payoffs, "line 3, under 'x': a number is missing"),
        (",x,Total\nx,0,1\nTotal,1,0\n", read_wins, "line 3: 'Total' is not a player"),
        ("0,1\n2,3\n", read_payoffs, "same players along its top"),
    ],
)
def test_bad_tables(read, text, reader, message):
    with pytest.raises(SnakeleagueError, match=message):
        read(text, reader)


def official(*boards, winner=""):
    turns = [
        {"turn": turn, "board": {"snakes": [{"id": s, "name": s.upper()} for s in alive]}}
        for turn, alive in enumerate(boards)
    ]
    verdict = {"winnerId": winner, "winnerName": winner.upper(), "isDraw": not winner}
    return lines({"id": "g", "ruleset": {"name": "standard"}}, *turns, verdict)


def test_official_files_give_places_by_survival(read):
    won, drawn = official("abc", "a", winner="a"), official("ab", "ab", "")
    expected = {("A", "B"): [1, 1, 0], ("A", "C"): [1, 0, 0], ("B", "C"): [0, 1, 0]}
    assert meetings(read(won + drawn)) == expected
    with pytest.raises(SnakeleagueError, match="line 3: the game stops without its verdict"):
        read("".join(won.splitlines(keepends=True)[:-1]))
    with pytest.raises(SnakeleagueError, match="line 4: the winner is not on the last board"):
        read(official("ab", "a", winner="b"))
