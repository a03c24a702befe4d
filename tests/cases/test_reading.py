"""Files of cases as people save them."""

import csv
import warnings
import zipfile
from io import BytesIO

import numpy as np
import pytest
import xlsxwriter

import bayesgui
from bayesgui import BayesError
from bayesgui.cases.options import Options
from bayesgui.model import Network, Node, Nodes, Table
from bayesgui.model.edits import states
from bayesgui.model.provenance import ColumnRole
from tests.support.cases import matched, meaning, workbook
from tests.support.networks import CORPUS, needs_corpus

RNG = np.random.default_rng(0)
HEADER = ["Sky", "Größe", "Dose"]
ROWS = [
    [["clear", "grey"][i % 2], ["groß", "klein", "?"][i % 3], f"{RNG.uniform(0, 9):.2f}"] for i in range(40)
]


def joined(separator=",", rows=(HEADER, *ROWS), end="\n"):
    return "".join(separator.join(row) + end for row in rows)


FORMS = {
    "tabs": joined("\t"),
    "bars": joined("|"),
    "spaces": joined("  "),
    "semicolons and decimal commas": joined(";").replace(".", ","),
    "quoted decimal commas": joined(
        rows=[[f'"{cell}"'.replace(".", ",") for cell in row] for row in (HEADER, *ROWS)]
    ),
    "Windows": joined(end="\r\n").encode("cp1252"),
    "old Mac line ends": joined(end="\r"),
    "a mark": joined().encode("utf-8-sig"),
    "UTF-16": joined("\t").encode("utf-16"),
    "a title": "Garden survey\n\n" + joined(),
    "a padded title": "Garden survey,,\nMay 2024,,\n,,\n" + joined(),
    "a title that fills its row": "Survey, made in May, by the club\n" + joined(),
    "sep=": "sep=;\n" + joined(";"),
    "empty rows": joined(end="\n\n,,\n"),
    "stray spaces": joined(" , ", end=" \n"),
    "a trailing separator": joined(end=",\n"),
    "an empty first column": joined(rows=[["", *row] for row in (HEADER, *ROWS)]),
    "mixed case": joined().replace("grey", "GREY", 3).replace("clear", "Clear", 2),
    "other marks for unknown": joined()
    .replace("?", "NA", 3)
    .replace("?", "*", 3)
    .replace("?", "", 3)
    .replace("?", "n/a"),
    "a repeated header": joined(rows=[HEADER, *ROWS[:20], HEADER, *ROWS[20:]]),
    "a footnote": joined() + "\nSource: the club\n",
    "a closing line": joined() + "END\n",
    "a total": joined() + "Total,,171.5\n",
    "units": joined(rows=[HEADER, ["", "", "mg"], *ROWS]),
    "a full stop and wide letters": joined().replace("grey", "grey.", 1).replace("clear", "\uff43lear", 1),
    "units that fill their row": joined(rows=[HEADER, ["c/g", "(word)", "mg"], *ROWS]),
    "a subtotal": joined(
        rows=[
            HEADER,
            *ROWS[:20],
            ["Subtotal", "", f"{sum(float(row[2]) for row in ROWS[:20]):.1f}"],
            *ROWS[20:],
        ]
    ),
    "a summary below": joined() + "\nSummary\nSky,Größe,Dose\nCases,40,\n",
    "stray notes": joined(end=",\n").replace(ROWS[3][2] + ",", ROWS[3][2] + ",check this"),
    "row numbers": joined(rows=[["", *HEADER], *([str(i), *row] for i, row in enumerate(ROWS))]),
    "R's row names": joined(rows=[HEADER, *([str(i), *row] for i, row in enumerate(ROWS, 1))]),
    "an identifier": joined(rows=[["PlotID", *HEADER], *([f"p{i * 7}", *row] for i, row in enumerate(ROWS))]),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_means_the_same(read, form):
    clean = read(joined())
    assert meaning(clean)["Größe"][:3] == ["groß", "klein", None] and len(clean.new_nodes[2].spans) == 4
    assert meaning(read(FORMS[form])) == meaning(clean)
    assert meaning(read(FORMS[form], Nodes(clean.new_nodes))) == meaning(clean)


def test_a_workbook_means_the_same(read, tmp_path):
    typed = [[a, b, float(c)] for a, b, c in ROWS]
    data = workbook(
        tmp_path / "a.xlsx", {"About": (0, [["Notes"]]), "Plots": (2, [["Survey"], [], HEADER, *typed])}
    )
    found = read(data, name="b.xlsx")
    assert meaning(found) == meaning(read(joined())) and found.records.lines[0] == 6
    assert found.remarks == [
        "The sheet “Plots” is read, and not “About”.",
        "The title on line 3 is left out.",
    ]
    with pytest.raises(BayesError, match="Did you mean “Plots”"):
        read(data, name="b.xlsx", sheet="plot")
    with pytest.raises(BayesError, match="damaged"):
        read(data[:-300], name="b.xlsx")


def test_a_cell_merged_downwards_stands_for_each_row(read, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(1, 2, ["Site", "Wet"]), sheet.write_column(2, 3, [True, False, True])
        sheet.merge_range(2, 2, 3, 2, "north"), sheet.write(4, 2, "south")
    assert meaning(read((tmp_path / "a.xlsx").read_bytes())) == {
        "Site": ["north", "north", "south"],
        "Wet": ["TRUE", "FALSE", "TRUE"],
    }


def test_a_far_cell_in_a_workbook_is_refused(read, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "a"), sheet.write(1_000_000, 16_000, "b")
    with pytest.raises(BayesError, match="limit"):
        read((tmp_path / "a.xlsx").read_bytes())


def test_no_header(read):
    found = read(joined(rows=ROWS))
    assert list(meaning(found).values()) == list(meaning(read(joined())).values())
    assert "first row is taken as a case" in found.remarks[0]
    assert len(read(joined(rows=ROWS), header=True).records) == 39


@pytest.mark.parametrize(
    "form",
    [
        "a title",
        "empty rows",
        "a repeated header",
        "a footnote",
        "a total",
        "units",
        "an identifier",
        "mixed case",
    ],
)
def test_nothing_is_left_out_or_merged_in_silence(read, form):
    assert not read(joined()).remarks and read(FORMS[form]).remarks


def test_a_state_seen_once_is_pointed_out(read):
    assert read(joined().replace("grey", "gery", 1)).remarks == [
        "“gery” comes only once, and may be a slip: Sky."
    ]


def test_what_only_looks_like_a_measurement(read):
    ages = [*range(20, 60), 999, 999]
    found = read("Age,Share,Done\n" + "".join(f"{age},{age % 50}%,{'x' * (age % 2)}\n" for age in ages))
    assert (
        meaning(found)["Age"][-3:] == ["50 or more", None, None]
        and "999 is taken as a code for blank: Age." in found.remarks
    )
    assert found.uses[1].column.numbers.max() == 0.49 and meaning(found)["Done"][:2] == ["unticked", "x"]
    assert meaning(read("A,B\nx,<5\ny,p\n", blank=("<5",)))["B"] == [None, "p"]


def test_years_can_be_a_header_and_any_line_can_be_named_as_one(read):
    text = "Region,2022,2023\n" + "north,1,5\nsouth,2,6\n" * 3
    assert (
        list(meaning(read(text))) == ["Region", "2022", "2023"]
        and read(text, header=2).records.columns[0].name == "north"
    )


def test_intervals_are_known_by_their_names_where_a_format_kept_only_those(read):
    node = Node("Age", ("below 30", "30 to 40.5", "40.5 or more"), definition=Table([1, 1, 1]))
    assert meaning(read("Age\n29\n30\n40.5\n", Nodes([node]))) == {"Age": list(node.states)}


def test_one_and_one_point_zero_are_one_state(read):
    found = read("Doors,Gene\n1,AA\n1.0,Aa\n10,aa\n2.00,AA\n")
    assert meaning(found) == {"Doors": ["1", "1", "10", "2"], "Gene": ["AA", "Aa", "aa", "AA"]}
    assert found.new_nodes[0].states == ("1", "2", "10")


def test_none_and_na_are_states_where_the_network_has_them(read):
    text = "Region,Pain\nNA,None\nEU,mild\nNA,NA\n"
    nodes = Nodes([Node("region", ("EU", "NA")), Node("Pain", ("mild", "None"))])
    assert meaning(read(text, nodes)) == {"region": ["NA", "EU", "NA"], "Pain": ["None", "mild", None]}
    mended = read(text).answered(Nodes(), Options(values={"Region": {"NA": "NA"}, "Pain": {"none": ""}}))
    assert meaning(mended) == {"Region": ["NA", "EU", "NA"], "Pain": [None, "mild", None]}


def test_weights(read):
    table = "A,B,Weight\nx,p,3\nx,q,0.5\ny,p,0\ny,q,2\n"
    assert read(table, weight="Weight").cases().weights.tolist() == [3, 0.5, 0, 2]
    assert read(table, weight="").uses[2].role is ColumnRole.NEW
    netica = read("// ~->[CASE-1]->~\nIDnum NumCases A\tB // names\n7 2 x,p\n8  3 * q\n", name="a.cas")
    assert (meaning(netica), netica.cases().weights.tolist()) == ({"A": ["x", None], "B": ["p", "q"]}, [2, 3])


def test_the_matching_follows_edits_of_the_network(read):
    network = Network(Nodes([node := Node("A", ("x", "y", "z"), definition=Table([1, 1, 1]))]))
    matching = read("A\nx\ny\nz\nX\nx\n", network.nodes)
    network = matching.applied_to(network)
    edited = states.reorder_states(states.rename_state(network, node.id, 0, "first"), node.id, [0, 2, 1])
    followed = matching.rematched(edited.nodes, edited.provenance.columns)
    assert meaning(followed) == {"A": ["first", "y", "z", "first", "first"]}
    with pytest.raises(BayesError, match="“A” has no state “z”, which is on line 4"):
        matching.rematched(states.remove_state(network, node.id, 2).nodes, {}).cases()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "It is empty"),
        (",,\n,,\n", "It is empty"),
        ("Sky,Lawn\n", "no cases"),
        (joined().replace("grey", "grey, wet", 1), "Line 3 has more cells"),
        ("Sex,Age,Height\nm,23,1,75\nf,31,1,62\nf,45,1,70\n", "Line 2 has more cells than the header"),
        ("Name,Age,Height\nAnn,23,1,75\nBo,31,1,62\n", "Line 2 has more cells than the header"),
        (joined().replace("grey", '"grey', 1), "quotation mark"),
        ("A,NumCases\nx,2\ny,-1\n", "line 3: in NumCases, the weight “-1”"),
        (joined().replace(ROWS[5][2], "<0.1"), "Dose holds numbers, but has “<0.1” on line 7"),
        (bytes(range(256)) * 4, "not text|neither text"),
        ("a," * 6000, "limit"),
    ],
    ids=lambda each: str(each)[:12],
)
def test_a_refusal_names_the_cause(read, content, message):
    with pytest.raises(BayesError, match=message):
        read(content).cases()


def test_a_named_encoding_and_decimal_mark(read):
    found = read('Пол,Сумма\nмуж,"1,234"\nжен,950\n'.encode("cp1251"), encoding="cp1251", decimal=".")  # noqa: RUF001
    assert list(meaning(found)) == ["Пол", "Сумма"] and found.uses[1].numbers.tolist() == [1234, 950]


@pytest.mark.parametrize("extension", [".csv", ".tsv", ".xlsx"])
def test_written_text_stays_text_and_reads_back(tmp_path, extension):
    names = ("=1+1", "-", "@x", "-5", "007", "NA", 'é,"')
    network = Network(Nodes([Node("=cmd", names, definition=Table(np.ones(7))), Node("B")]))
    (rows := bayesgui.sample(network, 60, seed=1)).save(path := tmp_path / f"a{extension}")
    assert meaning(matched(path, network.nodes))["=cmd"] == rows.column("=cmd")
    if extension == ".xlsx":
        assert b"<f>" not in zipfile.ZipFile(BytesIO(path.read_bytes())).read("xl/worksheets/sheet1.xml")
    elif extension == ".csv":
        assert {row[0] for row in csv.reader(path.read_text("utf-8-sig").splitlines())} == {
            "'=cmd",
            "'=1+1",
            "'-",
            "'@x",
            *names[3:],
        }


@needs_corpus
@pytest.mark.parametrize(
    ("name", "nodes", "cases"),
    [
        *(("csv/alarm500.csv", 37, 500), ("csv/asia10k.csv", 8, 10_000), ("csv/house_votes.csv", 17, 435)),
        *(("csv/mushroom.csv", 23, 8124), ("csv/lizards.csv", 3, 409), ("csv/sachs_discrete.txt", 11, 5400)),
        *(
            ("cas/camml_Asia1000.cas", 8, 1000),
            ("cas/norsys_LearnLatent.cas", 3, 100_000),
            ("cas/rnetica_abctestcases.cas", 3, 4),
        ),
    ],
)
def test_real_files(name, nodes, cases):
    matching = matched(CORPUS / name)
    assert (len(matching.new_nodes), matching.cases().total) == (nodes, cases)
    with warnings.catch_warnings(action="ignore"):
        assert len(bayesgui.learn(CORPUS / name).names) == nodes


def test_a_subtotal_resection_is_a_case(read):
    operations = [["total", "subtotal", "Subtotal gastrectomy"][i % 3] for i in range(30)]
    rows = [[each, str(40 + i)] for i, each in enumerate(operations)]
    assert meaning(read(joined(rows=[["Resection", "Dose"], *rows])))["Resection"] == operations


def test_dates_that_are_set_aside_say_how_they_can_be_the_time(read):
    days = np.datetime64("2026-01-01") + np.arange(120)
    rows = [[str(day), f"note {i}x", "ab"[i % 2]] for i, day in enumerate(days)] * 4
    dates, notes, _ = read(joined(rows=[["Date", "Remark", "Sky"], *rows])).uses
    assert "use it as “the time of each row”" in dates.remarks[0]
    assert notes.remarks == ["Set aside for having more than 100 different values"]
