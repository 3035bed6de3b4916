"""The model of scikit-learn gives the real one's shapes, types and errors."""

import pytest
import sklearn

from tests.support.expressions import disagreements, installed
from tests.support.scripts import assert_works_when

HEADER = """\
import numpy as np, pandas as pd, torch
from sklearn import datasets, metrics, utils
from sklearn.model_selection import GroupKFold, KFold, StratifiedKFold, StratifiedShuffleSplit, TimeSeriesSplit
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import LabelEncoder, MinMaxScaler, OneHotEncoder, RobustScaler, StandardScaler, normalize
from sklearn.utils.class_weight import compute_class_weight
x, y, p = np.ones((22, 3), np.float32), np.arange(22) % 3, np.linspace(0, 1, 22)
d = pd.DataFrame({'a': p, 'b': y, 'c': ['u', 'v'] * 11})
"""
SPLITS = """
train_test_split(x, y), train_test_split(d, d.b, test_size=0.3, stratify=y), train_test_split(x, train_size=0.7)
train_test_split(list(range(10)), test_size=3, shuffle=False), train_test_split(torch.ones(9, 2), test_size=0.1)
[len(part) for part in train_test_split(list('abcdefg'), range(7), test_size=0.2, train_size=0.5)]
a, _, b, _ = train_test_split(d[['a']], d.b); pd.concat([a, b], axis=1)
list(KFold(4).split(x)), list(StratifiedKFold(3, shuffle=True).split(d, d.b)), list(TimeSeriesSplit(3).split(x))
[d.iloc[part] for part in next(StratifiedShuffleSplit(1, test_size=0.2).split(x, y))], utils.shuffle(x, d)
sum(len(part) for part in next(GroupKFold(3).split(x, groups=y)))
datasets.load_iris().data, datasets.load_digits(return_X_y=True), datasets.load_wine()['target']
datasets.load_diabetes(return_X_y=True), datasets.load_breast_cancer().data, datasets.make_moons(30, noise=0.1)
datasets.make_classification(50, 6), datasets.make_regression(20, 4), datasets.make_blobs(9)
train_test_split(x, y[1:])
train_test_split(x, test_size=22)
train_test_split(x[:1])
train_test_split(x, test_size=2, stratify=y)
train_test_split(x, stratify=np.arange(22))
KFold(3, random_state=0)
list(KFold(23).split(x))
list(GroupKFold(4).split(x, groups=y))
"""
TRANSFORMS = """
s = StandardScaler().fit(x); (s.transform(x[:2]), s.mean_, s.inverse_transform(x), s.fit_transform(d[['b']]))
s = MinMaxScaler((-1, 1)); (s.fit_transform(x[:, :1]), s.data_min_, s.inverse_transform(x))
RobustScaler().fit_transform(torch.ones(3, 2).double()), normalize([[1, 2]])
e = LabelEncoder(); (e.fit_transform(d.c), e.classes_.tolist(), e.transform(['v'])[0], e.inverse_transform([0])[0])
OneHotEncoder(sparse_output=False).fit_transform(d[['b', 'c']]), OneHotEncoder().fit_transform(y[:, None]).toarray()
compute_class_weight('balanced', classes=np.unique(y), y=y)
StandardScaler().fit(p)
StandardScaler().fit(x[:0])
StandardScaler().fit(d)
StandardScaler().transform(x)
StandardScaler().fit(x).transform(x[:, :2])
StandardScaler().fit(x).inverse_transform(x[:, :1])
StandardScaler().fit(x).inverse_transform(x[None])
MinMaxScaler().fit(d[['a', 'b']]).transform(d[['b', 'a']])
LabelEncoder().fit(['u']).transform(d.c)
OneHotEncoder(sparse=False)
"""
SCORES = """
metrics.accuracy_score(y, y[:, None]), metrics.f1_score(y, y, average='macro'), metrics.recall_score(y > 0, p > 0.5)
metrics.confusion_matrix(y, y), metrics.precision_recall_fscore_support(y, y)[0], metrics.roc_auc_score(y > 0, p)
metrics.mean_squared_error(p, p[:, None]), metrics.r2_score(x, x), metrics.auc(*metrics.roc_curve(y > 0, p)[:2])
print(metrics.classification_report(y, y, target_names=list('abc')))
metrics.accuracy_score(y, y[1:])
metrics.accuracy_score(y, x)
metrics.f1_score(y, y)
metrics.roc_auc_score(y > 0, x[:, :2])
metrics.mean_squared_error(x, p)
metrics.mean_squared_error(p, p, squared=False)
metrics.mean_absolute_error(x[None], x[None])
metrics.classification_report(y, y, target_names=['a'])
?metrics.accuracy_score(y, np.random.rand(22))
"""


@pytest.mark.parametrize("lines", [SPLITS, TRANSFORMS, SCORES], ids=["splits", "transforms", "scores"])
def test_results_are_the_real_ones(tmp_path, lines):
    assert "\n".join(disagreements(HEADER, lines, tmp_path, *installed(tmp_path, sklearn))) == ""


def test_a_split_of_any_number_of_samples(tmp_path):
    body = """
        from sklearn.model_selection import train_test_split
        train, test = train_test_split(torch.ones(n, 2).numpy(), test_size=0.25)
        assert len(test) > 3
    """
    assert_works_when(tmp_path, body, "n > 12")
