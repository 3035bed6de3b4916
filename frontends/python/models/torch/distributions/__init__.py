"""Probability distributions, in files by group. Each file is read when one of its names is first used."""

from typing import Any

import _native

_HOMES = {
    "distribution": "Distribution ExponentialFamily",
    "_located": "Cauchy GeneralizedPareto Laplace Normal StudentT Uniform VonMises",
    "_positive": "Beta Chi2 Dirichlet Exponential FisherSnedecor Gamma",
    "_trials": "Bernoulli Binomial ContinuousBernoulli Geometric NegativeBinomial Poisson",
    "_categorical": "Categorical Multinomial OneHotCategorical OneHotCategoricalStraightThrough",
    "_composed": "Independent MixtureSameFamily TransformedDistribution",
    "_transformed": "Gumbel HalfCauchy HalfNormal InverseGamma Kumaraswamy LogNormal LogisticNormal Pareto Weibull",
    "_relaxed": "RelaxedBernoulli RelaxedOneHotCategorical",
    "_multivariate": "LKJCholesky LowRankMultivariateNormal MultivariateNormal Wishart",
    "transforms": "AbsTransform AffineTransform CatTransform ComposeTransform CorrCholeskyTransform"
    " CumulativeDistributionTransform ExpTransform IndependentTransform LowerCholeskyTransform"
    " PositiveDefiniteTransform PowerTransform ReshapeTransform SigmoidTransform SoftmaxTransform SoftplusTransform"
    " StackTransform StickBreakingTransform TanhTransform Transform identity_transform",
    "kl": "kl_divergence register_kl",
    "constraint_registry": "biject_to transform_to",
}
# PyTorch has a module for each class, which these two alone do not name.
_MODULES = {"exp_family": "exponentialfamily", "relaxed_categorical": "relaxedonehotcategorical"}

__all__ = " ".join(_HOMES.values()).split()


def __getattr__(name: str) -> Any:
    stem = _MODULES.get(name, name.replace("_", "").lower())
    for home, names in _HOMES.items():
        if f" {name} " in f" {names} ":
            return getattr(_native.import_module(f"torch.distributions.{home}"), name)
        if name[0].islower() and f" {stem} " in f" {names.lower()} ":
            return _native.import_module(f"torch.distributions.{home}")
    return _native.unmodelled(f"torch.distributions.{name}")
