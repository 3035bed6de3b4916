"""The model of pandas gives the real one's rows, columns, types and errors."""

import json

import numpy as np
import pandas as pd
import pytest

from tests.support.expressions import disagreements, installed
from tools.checker import evaluate, run

FILES = {
    "small.csv": "date,name,x,gap,count,label,ok\n"
    + "".join(
        f"2020-01-{row + 1:02} 10:00:00,{'abc'[row % 3]},{row / 4},"
        f"{'' if row % 4 == 1 else row},{row},{row % 3},{row < 2}\n"
        for row in range(12)
    ),
    "large.csv": "id,split,x,label\n"
    + "".join(f"p{row},{'test' if row % 5 == 0 else 'train'},{row / 7:.2f},{row % 4}\n" for row in range(6000)),
    "quoted.csv": '\ufeffa,,a\r\n"1,""2""\n3", 4,+5\r\n\r\n   \r\n"x"y,-1e3,NA\r\nz',
    "spaced.txt": "# A remark.\n 1  2\t3\n4 5 6 # Another.\n",
    "indexed.csv": "a,b\nr,1,2\ns,3,4\n",
    "ragged.csv": "a,b\n1,2\n3,4,5\n",
    "open.csv": 'a\n"1\n',
    "empty.csv": "",
}
HEADER = """\
import io, numpy as np, pandas as pd, torch
from pandas.tseries import offsets
from pandas.tseries.frequencies import to_offset
d, big = pd.read_csv('small.csv'), pd.read_csv('large.csv')
"""
READING = r"""
d
big
q = pd.read_csv('quoted.csv'); (q, q.a.tolist(), q.isna().sum().tolist())
pd.read_csv('spaced.txt', sep=r'\s+', header=None, comment='#')
pd.read_csv('indexed.csv').loc['s', 'b']
pd.read_csv('indexed.csv', index_col=False)
pd.read_csv('small.csv', usecols=['x', 'name'], nrows=3)
pd.read_csv('small.csv', skiprows=2, names=list('abcdefg'))
pd.read_csv('small.csv', header=None)
pd.read_csv('small.csv', header=1, usecols=[0, 4])
pd.read_csv('small.csv', index_col=0, parse_dates=True).index.hour
t = pd.read_csv('small.csv', dtype={'count': str, 'x': 'float32', 'label': np.int8}); (t, t['count'][3])
pd.read_csv('small.csv', na_values=[2], parse_dates=['date'])
pd.read_csv('small.csv', keep_default_na=False).gap[1]
pd.read_csv(open('small.csv'))
pd.read_table(io.StringIO('a\tb\n1\tx\n'))
pd.read_csv(io.StringIO('a,b\n')).shape
pd.read_csv('ragged.csv')
pd.read_csv('open.csv')
pd.read_csv('empty.csv')
pd.read_csv('small.csv', usecols=['nope'])
pd.read_csv('small.csv', dtype=float)
d.to_csv('absent/out.csv')
d.to_csv('out.csv', index=False); d.to_pickle('out.pkl'); pd.read_pickle('out.pkl')
?d.to_csv('out.csv'); pd.read_csv('out.csv')
np.genfromtxt('small.csv', delimiter=',', skip_header=1)
np.genfromtxt('spaced.txt', np.float32, usecols=1)
np.genfromtxt('small.csv', str, delimiter=',').shape
np.genfromtxt('ragged.csv', delimiter=',')
"""
SELECTING = """
d[d.columns[2:5]][3:9].values
d[['x', 'label']].to_numpy(np.float32)
d.values.shape, d[['label', 'count']].values, d[['label']].values, d[['label', 'ok']].values.dtype == object
d.iloc[2, 5], d.iloc[-1].label, d.iloc[3]['name'], d.loc[4, 'count'], d.at[5, 'name'], d.label[7]
d.iloc[1, 2:5].values, d.iloc[:, -2], d.iloc[[1, 5], :2], d.iloc[::-1]['count'].iloc[0]
d.loc[2:4, 'x':'count'], d.loc[d.label == 1, ['x']], d.loc[[3, 1]].index.tolist(), d.loc[:, d.columns != 'x']
d[(d.x > 1) & ~d.ok], d[d.name.isin(['a', 'b'])], d[d.name.str.startswith('c')], d[d['count'].between(2, 5)]
big[big.split == 'train'], big[big.label != 0].reset_index(drop=True), big.label.max(), big.label.nunique()
big.sample(frac=0.25), big.sample(frac=1).label.nunique(), big.head(), big.tail(7), big.sample(frac=1).x[17]
d.drop(columns=['date', 'name']), d.drop('x', axis=1), d.drop([0, 1]), d.select_dtypes('number')
d.dropna(), d.dropna(axis=1), d.dropna(subset=['x']), d.dropna().gap.astype(int), d.drop_duplicates('name')
d.set_index('count').loc[3, 'name'], d.reset_index(), d.rename(columns={'x': 'y'})
d.sort_values('x', ascending=False).index[0]
'x' in d, 'y' in d.columns, list(d), d.columns.get_loc('gap'), d.columns.drop('x').tolist(), d.empty, d.size
[row['count'] for _, row in d.iterrows()], [row.name for row in d.itertuples()], d.to_dict('records')[2]['label']
torch.tensor(d.label), torch.tensor(d.iloc[3, 5]), torch.tensor(d[['x', 'count']].values), torch.tensor(d.x.tolist())
np.array(d.iloc[0, 2:5], dtype=float), np.asarray(d[['x']]), np.log1p(d.x).values, np.mean(d[['x']].values, axis=0)
d['nope']
d.nope
d[['x', 'nope']]
d.iloc[12]
d.iloc[0, 7]
d.iloc[0][1]
d[0, 1]
d[3:].label[0]
rest = d[d.label > 0].label; [rest[row] for row in range(len(rest))]
d.drop(['date'], 1)
d.drop(columns='nope')
d.sample(13)
bool(d.ok)
torch.tensor(d.values)
torch.tensor(d)
?big.sample(10).x[3]
"""
CHANGING = """
t = d.copy(); t['y'] = t.x * 2; t['z'] = 0; t['w'] = np.zeros(12, np.int32); t.label = t.label - 1; del t['ok']; t
t = d.copy(); t[['count', 'label']] = np.ones((12, 2)); t.insert(1, 'k', range(12)); t.pop('x'); t
t = d.copy(); t.loc[t.label == 2, 'label'] = 0; t.loc[[1, 2], 'fold'] = 1; (t, t.label.max())
t = d.copy(); t.columns = list('abcdefg'); t.dropna(inplace=True); t.reset_index(drop=True, inplace=True); t
d.fillna({'gap': 0}).gap.astype('int32'), d.gap.fillna(d.gap.mean()).isna().sum(), d.astype({'label': float})
d.name.map({'a': 0, 'b': 1, 'c': 5}).max(), d.name.map({'a': 0}), d.label.apply(lambda v: v + 1).max()
big.split.map({'train': 1, 'test': 0}).sum(), big.x.apply(lambda v: v * 2), big.label.astype(str).nunique()
d.apply(lambda row: row['count'] + row['label'], axis=1), d[['x', 'count']].apply(lambda column: column / 2)
f = d[['x', 'count']]; ((f - f.mean()) / f.std(), f.sum(), f.max(axis=1), f / 255.0, f.shift(1), f > 1)
d.name.unique().tolist(), d.label.value_counts().tolist(), d.name.factorize()[0], d.name.astype('category').cat.codes
pd.concat([d, d]), pd.concat([d.x, d.label], axis=1), pd.concat([d[['label']], d[['name']]], ignore_index=True)
pd.get_dummies(d.drop(columns='date')), pd.get_dummies(big.label, prefix='is', drop_first=True, dtype=float)
d.merge(pd.DataFrame({'name': ['a', 'b'], 'code': [1, 2]}), on='name'), d[['x']].join(d.label)
d.merge(pd.DataFrame({'name': ['a'], 'code': [1]}), how='left')
('n' + d.name + '.png')[1], d.name.str.upper()[0], d.name.str.len().max(), pd.to_numeric(d.label.astype(str))
pd.DataFrame(np.zeros((3, 2), np.float32), columns=['a', 'b']), pd.DataFrame([[1, 'x'], [2, 'y']])
pd.DataFrame({'a': range(3), 'b': 1.5}), pd.DataFrame([{'a': 1}, {'a': 2, 'b': 3}]), pd.Series([1, None])
t = pd.DataFrame(columns=['a', 'b']); t.loc[0] = [1, 2]; t.loc[len(t)] = [3, 4]; t.shape
t = pd.DataFrame(); t['a'] = [1, 2]; t['b'] = 0.5; t
when = pd.to_datetime(d.date); (when.dt.hour, when.apply(lambda day: day.weekday()), when.dt.month.max() <= 12)
when = pd.to_datetime(pd.to_datetime(d.date).values); np.vstack([when.hour / 23, when.isocalendar().week / 52])
len(pd.date_range('2020-01-01', periods=5, freq='15min')[1:]), isinstance(to_offset('2h'), offsets.Hour)
g = d.groupby('name'); (len(g), g.size().tolist(), g['x'].mean(), g[['count', 'ok']].sum(), [rows for _, rows in g])
big.groupby('label', as_index=False).agg({'x': 'max', 'id': 'count'}), d[['x', 'count']].rolling(3).mean()
to_offset('T')
d.date.dt.hour
d.label.apply(lambda v: v, 1)
t = d.copy(); t['y'] = [1, 2]; t
t = d.copy(); t.columns = ['a']; t
d.gap.astype(int)
d.name.astype(float)
d.mean()
d.append(d)
labels = d.label.values; labels[0] = 1; labels
pd.DataFrame({'a': [1], 'b': [1, 2]})
pd.DataFrame(np.zeros((2, 3)), columns=['a'])
pd.DataFrame({'a': 1})
?d.x + d.x[2:]
?d.groupby('name').x.apply(list).shape
"""
DATASET = """\
import pandas as pd, torch
class Rows(torch.utils.data.Dataset):
    table = pd.read_csv('{}')
    def __len__(self): return len(self.table)
    def __getitem__(self, index):
        row = self.table.iloc[index]
        return torch.tensor([row['x']], dtype=torch.float32), row['label']
model = torch.nn.Linear(1, {})
for x, y in torch.utils.data.DataLoader(Rows(), 4, shuffle=True):
    torch.nn.functional.cross_entropy(model(x), y)
"""
ABSENT = """\
import pandas as pd, torch
from sklearn.preprocessing import StandardScaler
table = pd.read_csv('data/load.csv')
names = list(table.columns)
names.remove('date')
table = table[['date'] + names]
hours = pd.to_datetime(table.date).dt.hour
x = StandardScaler().fit_transform(table[table.columns[1:]].values)
torch.nn.Linear(3, 1)(torch.tensor(x[:10]).float().reshape(10, -1)) + torch.tensor(hours.values[:10])[:, None]
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_bytes(text.encode())
    return tmp_path


def checked(folder, source, *options):
    (folder / "main.py").write_text(source)
    return json.loads(run("check", "--format=json", *options, "main.py", cwd=folder).stdout)["files"][0]


@pytest.mark.parametrize("lines", [READING, SELECTING, CHANGING], ids=["reading", "selecting", "changing"])
def test_results_are_the_real_ones(folder, lines):
    assert "\n".join(disagreements(HEADER, lines, folder, *installed(folder, pd, np))) == ""


@pytest.mark.parametrize(
    ("file", "classes", "verdict"),
    [("small.csv", 3, "proved"), ("small.csv", 2, "breaks"), ("large.csv", 4, "proved"), ("large.csv", 3, "unknown")],
)
def test_labels_are_checked_against_the_classes(folder, file, classes, verdict):
    assert checked(folder, DATASET.format(file, classes))["verdict"] == verdict


def test_what_pandas_has_dropped_is_unknown_without_its_release(folder):
    assert checked(folder, HEADER + "d.drop(['date'], 1)")["verdict"] == "unknown"


def test_an_absent_table_gives_dims(folder):
    (folder / "main.py").write_text(ABSENT)
    found = json.loads(run("explain", "--format=json", "main.py", cwd=folder).stdout)["works_when"]
    points = [{"load_rows": rows, "load_columns": columns} for rows in (9, 10, 500) for columns in (3, 4, 5)]
    works = [point["load_rows"] >= 10 and point["load_columns"] == 4 for point in points]
    assert [bool(evaluate(found.replace("load.", "load_"), point)) for point in points] == works


@pytest.mark.parametrize(
    "use", ["table.label[0] + 1", "table.values.dtype", "table.groupby('a')", "table.a.values.max()"]
)
def test_the_types_in_an_absent_table_are_unknown(folder, use):
    source = f"import pandas\ntable = pandas.read_csv('data/load.csv')\nassert {use}\n"
    assert checked(folder, source)["verdict"] == "unknown"


def test_the_last_row_of_a_large_table_decides_a_type(folder):
    (folder / "huge.csv").write_text("a,b\n" + f"1,{'x' * 4000}\n" * 9000 + '2,"two\nlines"\n\n3.5,y')
    program = "import pandas\nd = pandas.read_csv('huge.csv')\nassert d.shape == (9002, 2) and d.a.dtype == 'float64'\n"
    assert checked(folder, program)["verdict"] == "proved"


def test_the_text_of_a_private_table_stays_private(folder):
    (folder / ".git").mkdir()
    (folder / ".gitignore").write_text("secret.csv\n")
    (folder / "secret.csv").write_text("hunter2,b\nswordfish,1\n")
    found = checked(folder, "import pandas\nd = pandas.read_csv('secret.csv')\nd[[d.iloc[0, 0], d.columns[0] + '!']]\n")
    assert found["verdict"] == "breaks"
    assert "hunter2" not in str(found)
    assert "swordfish" not in str(found)


def test_genfromtxt_refuses_a_short_last_row_of_a_large_table(folder):
    (folder / "huge.csv").write_text(f"1,{'0' * 4000}\n" * 9000 + "2\n")
    found = checked(folder, "import numpy\nnumpy.genfromtxt('huge.csv', delimiter=',')\n")
    assert found["verdict"] == "breaks"
