"""Distributions, their transforms and their divergences, against the real PyTorch."""

import random

import torch

from tests.support.statements import disagreements, real_verdicts, twins
from tools.compare.torch_programs import run_program

HEADER = """import torch
import torch.nn.functional as F
from torch import distributions as D, eye, full, nn, ones, rand, randn, tensor, zeros
from torch.distributions import constraints as C
layer = nn.Linear(3, 3)
"""
# `P` is a positive tensor, `U` one of probabilities, `N` one of counts and `M` a batch of covariances.
# With each goes a value in its support.
MAKERS = {
    "Bernoulli(U)": 1.0, "Bernoulli(logits=P)": 0.0, "Beta(P, P)": 0.5, "Binomial(N, U)": 1.0, "Categorical(U)": 0,
    "Categorical(logits=P)": 0, "Cauchy(P, P)": 0.5, "Chi2(P)": 0.5, "ContinuousBernoulli(U)": 0.5, "Dirichlet(P)": 0.5,
    "Exponential(P)": 0.5, "FisherSnedecor(P, P)": 0.5, "Gamma(P, P)": 0.5, "GeneralizedPareto(P, P, P)": 5.0,
    "Geometric(U)": 1.0, "Gumbel(P, P)": 0.5, "HalfCauchy(P)": 0.5, "HalfNormal(P)": 0.5,
    "Independent(D.Normal(P, P), 1)": 0.5, "InverseGamma(P, P)": 0.5, "Kumaraswamy(P, P)": 0.5,
    "LKJCholesky(2, P)": None, "Laplace(P, P)": 0.5, "LogNormal(P, P)": 0.5, "LogisticNormal(P, P)": None,
    "LowRankMultivariateNormal(P, M, P)": 0.5, "MixtureSameFamily(D.Categorical(U), D.Gamma(P, P))": 0.5,
    "Multinomial(3, U)": 1.0, "MultivariateNormal(P, M)": 0.5, "MultivariateNormal(P, precision_matrix=M)": 0.5,
    "MultivariateNormal(P, scale_tril=M)": 0.5, "NegativeBinomial(N, U)": 1.0, "Normal(P, P)": 0.5, "Normal(0, P)": 0.5,
    "OneHotCategorical(U)": None, "OneHotCategoricalStraightThrough(logits=P)": None, "Pareto(P, P)": 5.0,
    "Poisson(P)": 1.0, "RelaxedBernoulli(tensor(0.5), U)": 0.5, "RelaxedOneHotCategorical(tensor(2.0), U)": None,
    "StudentT(P, P, P)": 0.5,
    "TransformedDistribution(D.Normal(P, P), [D.TanhTransform(), D.AffineTransform(P, 2.0)])": 1.5,
    "Uniform(U, P)": 1.0, "VonMises(P, P)": 0.5, "Weibull(P, P)": 0.5, "Wishart(N + 9, M)": None,
}  # fmt: skip
MEMBERS = [
    "d.sample((2,))", "d.rsample()", "d.log_prob(d.sample((3, 1)))", "d.entropy()", "d.mean", "d.mode", "d.stddev",
    "d.enumerate_support()", "d.cdf(V)", "d.icdf(U)", "d.log_prob(V)", "d.expand((4, *d.batch_shape)).sample()",
    "zeros(d.has_rsample + 0, len(d.batch_shape), d.support.event_dim, *d.batch_shape, *d.event_shape)",
]  # fmt: skip
TRANSFORMS = [
    "AbsTransform()", "AffineTransform(P, P, 1)", "CatTransform([D.ExpTransform(), D.TanhTransform()], -1)",
    "ComposeTransform([D.ExpTransform(), D.StickBreakingTransform()])", "CorrCholeskyTransform()",
    "CumulativeDistributionTransform(D.Normal(P, 1))", "ExpTransform(1)", "IndependentTransform(D.ExpTransform(), 1)",
    "LowerCholeskyTransform()", "PowerTransform(P)", "ReshapeTransform((2,), (1, 2))", "SigmoidTransform()",
    "SoftmaxTransform()", "SoftplusTransform()", "StackTransform([D.ExpTransform(), D.TanhTransform()], -1)",
    "StickBreakingTransform()", "TanhTransform().inv", "biject_to(C.interval(-1, 2))", "transform_to(C.real_vector)",
]  # fmt: skip
USES = ["d(x)", "d.inv(d(x))", "d.log_abs_det_jacobian(x, d(x))", "zeros(d.forward_shape(x.shape))"]
SEED, SAMPLED = 0, 250
SHAPES = [(), (2,), (2,), (2,), (1, 2), (3, 2), (3, 2), (3, 1), (3,)]

VALIDATION = [
    "D.Normal(0, {1|0})",
    "D.Normal(zeros(3), {0.1|-0.1})",
    "D.Normal(0, {rand|randn}(50))",
    "D.Normal(layer(ones(3)), {(0.5 * layer(ones(3))).exp()|zeros(3)}).rsample()",
    "D.Normal(0, {F.softplus(layer(ones(3))) + 1e-4|tensor([1.0, -1.0])}).sample()",
    "D.Normal(0, -1{, validate_args=False|}).rsample()",
    "D.Normal(0, {1|[1]})",
    "D.Normal(0, 1).sample({(5,)|5})",
    "D.Normal(0, 1).log_prob({tensor(0.5)|0.5})",
    "D.Normal(0{, 1|})",
    "D.Uniform({0, 1|1, 1})",
    "D.Uniform(0, 1).log_prob({rand|randn}(50))",
    "D.Bernoulli({layer(ones(3)).sigmoid()|1.5})",
    "D.Bernoulli(0.5{|, 0.5})",
    "D.Bernoulli(0.5).log_prob({(rand(9) > 0.5).float()|rand(9)})",
    "D.Geometric({0.5|0.0})",
    "D.Poisson(1).log_prob(tensor([1.0, {2.0|2.5}]))",
    "D.Binomial(3, 0.5).log_prob(tensor({3.0|4.0}))",
    "D.Categorical({layer(ones(3)).softmax(-1)|randn(50)}).sample()",
    "D.Categorical(tensor([1.0, {2.0|-2.0}]))",
    "D.Categorical({ones|zeros}(2))",
    "D.Categorical({tensor([0.5, 0.5])|[0.5, 0.5]})",
    "D.Categorical(logits=ones(3)).log_prob(tensor({2|3}))",
    "nn.Embedding(50, 1)(D.Categorical(logits=zeros(50)).sample((9,))).view({9|8})",
    "D.OneHotCategorical(ones(2)).log_prob(tensor([1.0, {0.0|1.0}]))",
    "D.Dirichlet(ones(3)).log_prob(rand(3){.softmax(-1)|})",
    "D.LogNormal(0, 1).log_prob(tensor({1.0|0.0}))",
    "D.MultivariateNormal(zeros(3), {eye(3) * 0.1|randn(3, 3)})",
    "D.MultivariateNormal(zeros(3), torch.diag_embed({layer(ones(5, 3)).exp()|ones(5, 2)})).sample()",
    "D.MultivariateNormal(zeros(2), tensor([[2.0, 1.0], [1.0, {2.0|0.25}]]))",
    "D.MultivariateNormal(zeros(2), scale_tril=tensor([[2.0, {0.0|1.0}], [1.0, 2.0]]))",
    "D.Wishart({2.0|1.0}, eye(2))",
    "from torch.distributions.normal import Normal\nfrom torch.distributions.kl import kl_divergence\n"
    "kl_divergence(Normal(0, 1), D.{Laplace|Cauchy}(0, 1))",
    "class Mine(D.Normal):\n    def __init__(self):\n        super().__init__(0, 1)\nMine().{sample|expand}((2,))",
    "class Mine(D.Distribution):\n    arg_constraints = dict(n=C.positive)\n    def __init__(self, n):\n"
    "        self.n = n\n        super().__init__(n.shape)\nMine({ones|zeros}(2))",
    "class Mine(D.Normal): pass\n{D.register_kl(Mine, D.Cauchy)(lambda p, q: p.loc)|}\n"
    "D.kl_divergence(Mine(0, 1), D.Cauchy(0, 1))",
]
DEPENDS_ON_VALUES = [
    "D.Normal(0, layer(ones(3)))",
    "D.Normal(0, layer(ones(3)).relu())",
    "D.Normal(randn(9).log(), 1)",
    "D.Normal(tensor([1.0, float('nan')]), 1)",
    "D.Categorical(layer(ones(3)))",
    "D.Bernoulli(0.5).log_prob(layer(ones(3)).sigmoid())",
    "D.MultivariateNormal(zeros(3), layer(eye(3)))",
    "d = D.Exponential(ones(2)); x = d.sample(); x -= 9; d.log_prob(x)",
    "d = D.Uniform(0, 1); x = d.sample((2,)); x[0] = 2; d.log_prob(x)",
]


def filled(template, rng, value=None):
    """Most tensors of a call have one shape, so that most calls run."""
    usual = rng.choice(SHAPES)
    makers = {"P": "full({}, 1.5)", "U": "full({}, 0.25)", "N": "full({}, 3.0)", "V": f"full({{}}, {value})"}
    words = []
    for word in template.replace("(", " ( ").replace(")", " ) ").replace(",", " , ").replace("=", " = ").split(" "):
        shape = usual if rng.random() < 0.8 else rng.choice(SHAPES)
        matrices = f"eye({(shape or (2,))[-1]}).expand({(*shape[:-1], -1, -1)})"
        words.append(makers[word].format(shape) if word in makers else matrices if word == "M" else word)
    return " ".join(words).strip()


def expectations(scripts):
    """Each script sets `result`, and then asserts what the real one is like."""
    expected = {}
    for script in scripts:
        torch.manual_seed(0)
        error, variables = run_program(HEADER + script, {})
        if error is None:
            result = variables["result"]
            script += f"\nassert result.shape == {tuple(result.shape)} and result.dtype == {result.dtype}"
        expected[script] = "breaks" if error else "proved"
    return expected


def check(scripts, folder):
    expected = expectations(scripts)
    found = disagreements(HEADER, expected, folder)
    assert {text: answer for text, answer in found.items() if answer[0] != "unknown"} == {}
    assert len(found) <= 0.03 * len(expected), found


def test_each_class_is_compared():
    classes = [value for value in vars(torch.distributions).values() if isinstance(value, type)]
    names = {cls.__name__ for cls in classes if issubclass(cls, torch.distributions.Distribution)}
    assert names - {maker.partition("(")[0] for maker in MAKERS} == {"Distribution", "ExponentialFamily"}


def test_members(tmp_path):
    rng = random.Random(SEED)
    pairs = [
        (maker, member) for maker in MAKERS for member in MEMBERS if "V" not in member or MAKERS[maker] is not None
    ]
    check(
        [
            filled(f"d = D.{maker}; result = {member}", rng, MAKERS[maker])
            for maker, member in rng.sample(pairs, SAMPLED)
        ],
        tmp_path,
    )


def test_transforms(tmp_path):
    rng = random.Random(SEED)
    check([filled(f"d = D.{made}; x = U ; result = {use}", rng) for made in TRANSFORMS for use in USES], tmp_path)


def test_divergences(tmp_path):
    rng = random.Random(SEED)
    makers = {maker.partition("(")[0]: maker for maker in MAKERS}
    names = [(p.__name__, q.__name__) for p, q in torch.distributions.kl._KL_REGISTRY]
    pairs = [(makers[p], makers[q]) for p, q in names if p in makers] + [rng.sample(list(MAKERS), 2) for _ in range(30)]
    check([filled(f"result = D.kl_divergence(D.{p}, D.{q})", rng) for p, q in pairs], tmp_path)


def test_an_invalid_value_breaks_and_its_twin_is_proved(tmp_path):
    expected = twins(VALIDATION)
    torch.manual_seed(0)
    assert real_verdicts(HEADER, expected) == expected
    assert disagreements(HEADER, expected, tmp_path) == {}


def test_what_depends_on_values_is_unknown_unless_it_is_data(tmp_path):
    data = ["x = torch.empty(4, 3); D.Normal(x, x).log_prob(x)", "x = torch.empty(4, 3); D.Categorical(x).sample()"]
    expected = dict.fromkeys(DEPENDS_ON_VALUES, "unknown") | dict.fromkeys(data, "proved")
    assert disagreements(HEADER, expected, tmp_path) == {}
