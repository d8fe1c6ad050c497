import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from snakeleague.errors import SnakeleagueError
from snakeleague.ratings.results import pair_rows
from snakeleague.ratings.tally import tally
from snakeleague.records.results import Reading, read_matches, read_payoffs, read_wins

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


def test_a_big_file_keeps_its_order_whichever_rows_need_a_closer_look(read):
    rows = [("x", "y", "1")] * 7000 + [("y", "x", "y"), ("x", "y", "*")] + [("x", "y", "0.5")] * 700
    reading = read("a,b,result\n" + "".join(",".join(row) + "\n" for row in rows))
    assert meetings(reading) == {("x", "y"): [7000, 700, 1]}
    assert pair_rows(reading.results)[:, 2].tolist() == [1] * 7001 + [0] * 700


def test_other_columns_can_be_named(read):
    text = CLEAN.replace("a,b,result", "Red,Blue,Points")
    assert meetings(read(text, columns={"a": "red", "b": "blue", "result": "points"})) == MEANS
    with pytest.raises(SnakeleagueError, match="no column 'green' for --a"):
        read(text, columns={"a": "green"})


def test_a_skipped_title_is_reported(read):
    assert "line 1: skipped 'Spring cup'" in read("Spring cup\n" + CLEAN).warnings[0]


def test_a_player_may_hold_two_seats_but_a_game_id_may_not_be_reused(read):
    text = "game,player,place\n1,x,1\n1,y,2\n"
    assert meetings(read(text + "1,y,2\n1,x,4\n")) == {("x", "y"): [2, 0, 2]}
    with pytest.raises(SnakeleagueError, match="line 2: game '1': it lists a player more"):
        read(text + "1,y,1\n1,x,2\n")


def test_blanks_in_a_win_table_are_no_wins_unless_they_are_a_whole_half(read):
    reading = read(",x,y,z\nx,,3,\ny,,,1\nz,,2,\n", read_wins)
    assert meetings(reading) == {("x", "y"): [3, 0, 0], ("y", "z"): [1, 0, 2]}
    with pytest.raises(SnakeleagueError, match="line 3, under 'x': half of the table is blank"):
        read(",x,y,z\nx,,3,\ny,,,1\nz,,,\n", read_wins)


PGN = '[Event "e"]\n[White "x"]\n[Black "y"]\n[Result "{0}"]\n\n1. e4 {{0-1?}} e5 {0}\n\n'


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        *(
            (f"a,b,wins,losses,{draws}\nx,y,3,1,96\n", (3, 96, 1, 0))
            for draws in ("draw", "tie", "drawn", "Games drawn", "num_draws", "D")
        ),
        ("a,b,W,D,L,games,aborted\nx,y,3,2,1,10,4\n", (3, 2, 1, 4)),
        ("white,black,white_wins,black_wins,season\nx,y,3,1,2024\n", (3, 0, 1, 0)),
        ("model_a,model_b,winner_model_a,winner_model_b,winner_tie\nx,y,0,0,1\n", (0, 1, 0, 0)),
        ("winner,loser,result\nx,y,1-1\nx,y,1/2-1/2\nx,y,0.5\ny,x,2-1\n", (0, 3, 1, 0)),
        ("winner,loser,score\nx,y,2:2\nx,y,6-4 7-6(5)\nx,y,6-2 1-0 RET\nx,y,W/O\n", (1, 1, 0, 2)),
        ("winner,loser,winner_score,loser_score\nx,y,2,2\nx,y,3,2\n", (1, 1, 0, 0)),
        ("winner,loser,count\nx,y,30\ny,x,2\n", (30, 0, 2, 0)),
        ("a,b,result,n_games\nx,y,1-0,3\nx,y,draw,4\nx,y,*,5\n", (3, 4, 0, 5)),
        ("a,b,result,draw\nx,y,,yes\nx,y,1,no\n", (1, 1, 0, 0)),
        ("a,b,score_a,score_b,winner\nx,y,1,1,\nx,y,0,1,y\nx,y,DNF,1,\n", (0, 1, 1, 1)),
        ("White,Black,Result\nx,y,1-0\ny,x,*\ny,x,1/2-1/2\nx,y,0-0\n", (1, 1, 0, 2)),
        ('White,Black,Result\n"x",y,1-0\nz,x,*\n', (1, 0, 0, 1)),
        ("white_id,black_id,winner\nx,y,white\nx,y,Black\nx,y,draw\n", (1, 1, 1, 0)),
        ("a,b,result,status\nx,y,1,Finished\nx,y,1,aborted\nx,y,,running\n", (1, 0, 0, 2)),
        ("winner,loser,completed\nx,y,true\nx,y,false\n", (1, 0, 0, 1)),
        ("winner,loser,notes\nx,y\nx,y,close\nx,y,Abandoned\nx,y,draw\n", (2, 1, 0, 1)),
        ("game,player,place\n1,x,DNF\n1,y,1\n2,x,DNF\n2,y,DNF\n", (0, 0, 1, 1)),
        ("game,player,place,status\n1,x,1,retired\n1,y,2,alive\n", (0, 0, 1, 0)),
        (
            lines(*({"winner": "x", "loser": "y", "aborted": a} for a in (True, False))),
            (1, 0, 0, 1),
        ),
        ("home,away,home_score,away_score,status\nx,y,2,1,FT\nx,y,NA,NA,postponed\n", (1, 0, 0, 1)),
        ("a,b,wins,draws,losses,status\nx,y,3,2,1,done\nx,y,1,0,1,aborted\n", (3, 2, 1, 2)),
        ("".join(map(PGN.format, ["1-0", "*", "1/2-1/2", "0-1"])), (1, 1, 1, 1)),
        ("".join(f'[FEN "{n}"]\n' + PGN.format("0-1") for n in range(3_000)), (0, 0, 3_000, 0)),
        ("; cup\n" + PGN.format("1-0") + PGN.format("1-0")[:-10], (2, 0, 0, 0)),
        (PGN.format("1-0") + PGN.format("1-0")[:24], (1, 0, 0, 1)),
        (PGN.format("1-0") + '[Termination "abandoned"]\n' + PGN.format("1-0"), (1, 0, 0, 1)),
    ],
    ids=lambda value: ascii(value[:40]),
)
def test_every_column_that_bears_on_the_outcome_counts(read, text, counts):
    reading = read(text)
    assert sorted(reading.results.names) == ["x", "y"]
    assert (*meetings(reading)["x", "y"], reading.left_out["unfinished"]) == counts


def pgn(moves, result="1-0", white="x", black="y"):
    return f'[White "{white}"]\n[Black "{black}"]\n[Result "{result}"]\n\n{moves}{result}\n\n'


@pytest.mark.parametrize(
    "moves",
    [
        "1. e4 f6 2. d4 g5 3. Qh5# {White mates} ",
        "1. e4 { [%eval 0.2]\n[%clk 0:03:00] } 1... e5 { Black resigns. } ",
        "1. e4 {+0.2/12 0.5s, 0-1 is near}\n",
        "1. e4 e5 ; agreed\n",
        "1. e4 (1. d4 d5) ",
        "1. Ra1 ",
        "1. e4 e5\n",
    ],
)
def test_a_pgn_result_may_follow_anything(read, moves):
    text = pgn(moves) + pgn(moves, "1/2-1/2", "y", "x")
    assert meetings(read(text)) == meetings(read(text.replace("\n", "\r\n")))
    assert meetings(read(text)) == {("x", "y"): [1, 1, 0]}


def test_pgn_games_with_the_same_moves_are_one_piece_of_evidence(read):
    alike = pgn("1. e4 {0.5s} e5 2. Ra1+ ") + pgn("1.e4! $1 {0.7s} 1...e5\n2.Ra1 ")
    reading = read(alike)
    assert meetings(reading) == {("x", "y"): [1, 0, 0]}
    assert reading.warnings[0].endswith("add no evidence: 1")
    assert meetings(read(alike + pgn("1. e4 e5 2. Ra2 "))) == {("x", "y"): [2, 0, 0]}
    assert meetings(read(pgn("1. e4 ") + pgn("1. e4 ", "1-0", "y", "x"))) == {("x", "y"): [1, 0, 1]}
    assert meetings(read(pgn("") * 2 + pgn("{forfeit} ") * 2)) == {("x", "y"): [4, 0, 0]}


def test_the_user_settles_what_a_column_is(read):
    text = "a,b,score_a,score_b,winner,n\nx,y,1,1,y,7\n"
    for options, counts in [
        ({"columns": {"count": "n"}, "ignored": ["score_a", "score_b"]}, [0, 0, 7]),
        ({"ignored": ["n", "winner"]}, [0, 1, 0]),
    ]:
        assert meetings(read(text, **options)) == {("x", "y"): counts}
    reading = read("a,b,wins,losses,Remis,venue\nx,y,1,2,3,Oslo\n", columns={"draws": "remis"})
    assert meetings(reading) == {("x", "y"): [1, 3, 2]}
    assert reading.warnings[0].endswith("columns not read: 'venue'")


def test_sides_are_known_by_their_headings_in_either_order(read):
    text = "white_name,black_name,winner\nx,y,white\n"
    for a, b in ("white_name", "black_name"), ("black_name", "white_name"):
        assert meetings(read(text, columns={"a": a, "b": b})) == {("x", "y"): [1, 0, 0]}


def test_players_named_like_results(read):
    assert meetings(read("a,b,winner\nB,A,A\nD,A,D\n")) == {
        ("A", "B"): [1, 0, 0],
        ("A", "D"): [0, 0, 1],
    }
    assert meetings(read("a,b,result\nB,A,A\n")) == {("A", "B"): [1, 0, 0]}
    assert meetings(read("a,b,result\n0,1,1\n")) == {("0", "1"): [1, 0, 0]}


@pytest.mark.parametrize("name", ["null", "NA", "None", "Void", "Tie"])
def test_a_name_that_may_mean_nobody_is_a_player_if_it_both_wins_and_loses(read, name):
    rows = [(name, "x"), ("x", name), (name, "y"), ("y", "x")]
    table = "winner,loser\n" + "".join(f"{winner},{loser}\n" for winner, loser in rows)
    for text in table, lines(*({"winner": winner, "loser": loser} for winner, loser in rows)):
        reading = read(text)
        found = {(name, "x"): [1, 0, 1], (name, "y"): [1, 0, 0], ("x", "y"): [0, 0, 1]}
        assert meetings(reading) == found
        assert reading.warnings[0].endswith("is read as a player")
    with pytest.raises(SnakeleagueError, match=f"line 6: the winner is '{name}'"):
        read(f"{table}{name},{name}\n")
    only_loses = f"winner,loser\nx,{name}\n"
    with pytest.raises(SnakeleagueError, match=f"line 2: .*--same '?{name}"):
        read(only_loses)
    assert meetings(read(only_loses, same=[name])) == {(name, "x"): [0, 0, 1]}


def test_an_ambiguous_number_is_settled_by_the_user(read):
    text = "a;b;score_a;score_b\nx;y;1.234;900\n"
    assert meetings(read(text, decimal=",")) == {("x", "y"): [1, 0, 0]}
    assert meetings(read(text, decimal=".")) == {("x", "y"): [0, 0, 1]}
    with pytest.raises(SnakeleagueError, match=r"line 2: under .*'1\.234'.*--decimal"):
        read(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (CLEAN.encode("cp1252"), "not UTF-8"),
        ("x,y\n1,2\n", "from the columns 'x', 'y'"),
        ("a,b,result,Result\nx,y,1,0\n", "could each be 'result'"),
        (CLEAN + "\nBo,Cy,2\n", "line 6: under 'result': '2' is not understood"),
        (CLEAN + "Bo,Cy,\n", "line 5: the result is missing"),
        (CLEAN + "Bo,,1\n", "line 5: a player's name is missing"),
        (CLEAN + "Bo,Cy\n", "line 5: .* no 'result'"),
        (CLEAN + "Bo,Cy,0,5\n", "line 5: the row has more cells"),
        (CLEAN + '"Bo,Cy,1\nBo,Cy,1\n', "line 5: broken CSV"),
        ('a,b,result,"my\nnote"\nx,y,1,"two\nlines"\nx,y,!,\n', "line 5: under 'result'"),
        ("winner,loser\n" + "x,y\n" * 5500 + "x,\n", "line 5502"),
        ("winner,loser\nx,y\nDraw,Draw\n", "line 3: the winner is 'Draw'"),
        ("a,b,winner\nb,a,a\n", "line 2: under 'winner': 'a' is both"),
        ("home,away,home_score,away_score\nx,y,NA,NA\n", "line 2: .*'NA' is not a number"),
        ("game,player,place\n1,x,1\n1,y,2\n2,x,1\n", "line 4: game '2': it has only one"),
        ('{"winner": "x", "loser": "y"}\n{"winner": "x"', "line 2: "),
        ('{"winner": "x", "loser": ["y"]}', "line 1: 'loser' must be"),
        ('# cup\n{"winner": "x", "loser": "y"}', "line 1: '# cup' is not JSON"),
        ("a,b,score_a,score_b,winner\nx,y,1,1,y\n", "line 2: 'score_a' .* disagree"),
        ("a,b,result,draw\nx,y,1,yes\n", "line 2: 'draw' .* disagree"),
        ("a,b,wins,losses,games\nx,y,3,1,100\n", "line 2: 'games' .* is not the sum"),
        ("a,b,wins,losses,Remis\nx,y,3,1,96\n", "'Remis' .* --draws"),
        ("a,b,wins,losses,result\nx,y,3,1,1\n", "'result' may bear"),
        ("home,away,score,loser\nx,y,2-1,x\n", "'loser' may bear"),
        ("winner,loser,winner_score,loser_score\nx,y,2,3\n", "line 2: .* disagree"),
        ("a,b,result,games\nx,y,3-1,4\n", "line 2: .* one series"),
        ("winner,loser,weight\nx,y,5\n", "'weight' may bear"),
        ("winner,loser,wins\nx,y,5\n", "'wins' may bear"),
        ("game,player,place,count\n1,x,1,5\n1,y,2,5\n", "'count' may bear"),
        ("game,player,place,winner,loser\n1,x,1,x,y\n1,y,2,x,y\n", "a whole game or one"),
        ("winner,loser,result\nx,y,NC\n", "line 2: under 'result': 'nc' may mean"),
        ("a,b,result,status\nx,y,1,timeout\n", "line 2: under 'status': 'timeout' may mean"),
        ("winner,loser,note\nx,y,abandoned for rain\n", "line 2: .* may mean"),
        ("winner,loser\nNone,y\n", "line 2: the winner is 'None'"),
        ("a,b,result\nx,BYE,1\n", "line 2: 'BYE' is no opponent"),
        ("game,player,place\n1,x,1\n1,y,2\n1,z,0\n", "line 4: the place '0' may mean"),
        (
            json.dumps({"Game": {}, "frames": []}, indent=1),
            "line 1: .* one JSON object on each line",
        ),
        (PGN.format("1-0").replace("e5 1-0", "e5 0-1"), "game 1: its Result is '1-0'"),
        (PGN.format("1-0").replace("}", "") + PGN.format("1-0"), "game 1: .* never closed"),
        (pgn("1. Ra1 {open ") + pgn("1. e4 {shut} "), "game 1: .* never closed"),
        (PGN.format("1-0").replace('"y"', '"?"'), "game 1: a player is unknown"),
        (2 * PGN.format("1-0") + PGN.format("1-0").replace('"y"', '"?"'), "game 3: a player"),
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
        (PGN.format("1-0") * 2, read_matches),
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
        (",x,y\nx,,100%\ny,0%,\n", read_wins, "'100%' is not a number of wins"),
        (',x,y\nx,"3,3","0,5"\ny,"5,0","1,1"\n', read_payoffs, "may be two payoffs"),
        (",x,y\nx,0,1\nz,1,0\n", read_wins, "line 3: 'z' has no column"),
        (",x,y,z\nx,0,1,1\ny,1,0,1\n", read_wins, "'z' has no row"),
        (",x,y\nx,0,1\ny,,0\n", read_payoffs, "line 3, under 'x': a number is missing"),
        (",x,y,z\nx,,n/a,1\ny,9,,1\nz,1,1,\n", read_wins, "'n/a' may mean no wins or an unknown"),
        (",x,Total\nx,0,1\nTotal,1,0\n", read_wins, "'Total' is a total"),
        (",x,X,y\nx,0,0,1\ny,1,2,0\n", read_wins, "the column 'X' has no row"),
        (",x,x\nx,0,1\ny,1,0\n", read_wins, "'x' appears twice"),
        ("0,-1,1\n1,0,-1\n-1,1,0\n", read_payoffs, "first row has only numbers"),
    ],
)
def test_bad_tables(read, text, reader, message):
    with pytest.raises(SnakeleagueError, match=message):
        read(text, reader)


def official(*boards, winner=""):
    def snakes(alive):
        return [
            {"id": s, "name": s.upper(), "health": 9, "body": [{"x": 0, "y": 0}]} for s in alive
        ]

    turns = [
        {"turn": turn, "board": {"width": 31, "height": 31, "snakes": snakes(alive)}}
        for turn, alive in enumerate(boards)
    ]
    verdict = {"winnerId": winner, "winnerName": winner.upper(), "isDraw": not winner}
    return lines({"id": "g", "ruleset": {"name": "standard"}}, *turns, verdict)


def test_official_files_give_places_by_survival(read):
    won, drawn = official("abc", "a", winner="a"), official("ab", "ab", "")
    expected = {("A", "B"): [1, 1, 0], ("A", "C"): [1, 0, 0], ("B", "C"): [0, 1, 0]}
    assert meetings(read(won + drawn)) == meetings(read(won + drawn + won)) == expected
    with pytest.raises(SnakeleagueError, match="line 3: the game is cut off before its verdict"):
        read("".join(won.splitlines(keepends=True)[:-1]))
    with pytest.raises(SnakeleagueError, match="line 4: the winner is not on the last board"):
        read(official("ab", "a", winner="b"))
