import pickle

import numpy as np
import pandas as pd
import pytest
from imblearn import FunctionSampler
from imblearn.combine import SMOTEENN
from imblearn.over_sampling import SMOTE, SMOTENC, RandomOverSampler
from imblearn.pipeline import make_pipeline
from scipy.sparse import csr_array
from sklearn import config_context
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import make_classification
from sklearn.dummy import DummyClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_validate
from sklearn.preprocessing import StandardScaler

from leakcheck.reference import make_smote_pipeline


class Recorder(DummyClassifier):
    def fit(self, X, y):
        self.rows_ = X
        return super().fit(X, y)


def training_rows(X, y, **options):
    """The table that the model is fitted on."""
    pipeline = make_smote_pipeline(Recorder(), random_state=0, **options).fit(X, y)
    return pd.DataFrame(pipeline["model"].rows_, columns=pipeline[:-1].get_feature_names_out())


def test_numbers_get_the_same_model_as_from_the_plain_recipe(numbers):
    X, y = numbers
    X = X * [1, 10, 100, 1000, 0.1, 0.01]
    X[::7, 2] = np.nan
    plain = make_pipeline(
        SimpleImputer(strategy="median"), StandardScaler(), SMOTE(random_state=3), LogisticRegression()
    )
    ours = make_smote_pipeline(random_state=3)
    assert ours.fit(X[:200], y[:200]).predict_proba(X) == pytest.approx(
        plain.fit(X[:200], y[:200]).predict_proba(X)
    )


@pytest.mark.parametrize("calibrate", [False, True, "isotonic", "prior"])
def test_it_clones_pickles_and_cross_validates(customers, calibrate):
    X, y = customers
    model = make_smote_pipeline(calibrate=calibrate, random_state=0)
    restored = pickle.loads(pickle.dumps(clone(model).fit(X, y)))
    assert np.array_equal(restored.predict_proba(X), model.fit(X, y).predict_proba(X))
    assert set(restored.predict(X)) == {"left", "stayed"}
    assert (
        cross_validate(model, X, y, cv=2, scoring="roc_auc", error_score="raise")["test_score"].min() > 0.75
    )


def test_a_search_tunes_the_sampler_and_the_model(customers):
    grid = {
        "resample__sampler": ["smote", "random_under"],
        "resample__k_neighbors": [3],
        "model__C": [1e-9, 1],
    }
    model = make_smote_pipeline(random_state=0)
    search = GridSearchCV(model, grid, scoring="neg_brier_score", cv=2, error_score="raise")
    X, y = customers
    search.fit(X, y == "left")
    assert search.best_params_["model__C"] == 1
    assert len(set(search.cv_results_["mean_test_score"])) == 4


@pytest.mark.parametrize(
    ("sampler", "expected"),
    [
        ("smote", "SMOTE"),
        ("borderline_smote", "BorderlineSMOTE"),
        ("adasyn", "ADASYN"),
        ("random_over", "RandomOverSampler"),
        ("random_under", "RandomUnderSampler"),
        (SMOTEENN(), "SMOTEENN"),
        (make_pipeline(SMOTE(sampling_strategy=0.5), RandomOverSampler()), "Pipeline"),
    ],
)
def test_each_sampler_balances_the_classes_repeatably(numbers, sampler, expected):
    first, second = (make_smote_pipeline(sampler=sampler, random_state=0).fit(*numbers) for _ in range(2))
    counts = first["resample"].counts_after_
    assert type(first["resample"].sampler_).__name__ == expected
    assert 0.7 < counts[1] / counts[0] < 1.5
    assert np.array_equal(first["model"].coef_, second["model"].coef_)


@pytest.mark.parametrize("sampler", ["smote", "random_over", "random_under", FunctionSampler(validate=False)])
def test_every_row_has_exactly_one_of_each_category(customers, sampler):
    rows = training_rows(*customers, sampler=sampler, categorical=["store"])
    for column in ["plan", "member", "tier", "opted_in", "region", "store"]:
        one_hot = rows.filter(like=column + "_")
        assert one_hot.isin([0, 1]).all(axis=None)
        assert (one_hot.sum(axis=1) == 1).all()
    assert list(rows.filter(like="tier")) == ["tier_1", "tier_5", "tier_9", "tier_<missing>"]
    assert list(rows)[:2] == ["spend", "visits"]


@pytest.mark.parametrize(
    ("columns", "expected"), [(["plan", "spend"], "SMOTENC"), (["plan", "member"], "SMOTEN")]
)
def test_smote_adapts_to_the_columns(customers, columns, expected):
    X, y = customers
    step = make_smote_pipeline().fit(X[columns], y)["resample"]
    assert type(step.sampler_).__name__ == expected
    assert step.counts_after_ == {"left": 200, "stayed": 200}


@pytest.mark.parametrize(
    "options",
    [
        {"categorical": ["store"]},
        {"categorical": [1]},
        {"categorical": np.array([False, True])},
        {"sampler": SMOTENC(["store"])},
    ],
)
def test_integer_codes_can_be_declared_categorical(customers, options):
    X, y = customers
    assert list(training_rows(X[["spend", "store"]], y, **options)) == [
        "spend",
        "store_10",
        "store_20",
        "store_30",
    ]


def test_a_frame_an_array_and_a_list_give_the_same_model(customers):
    X, y = customers
    X = X[["plan", "visits", "opted_in"]]
    cells = X.astype(object).where(X.notna(), None).to_numpy()
    expected = training_rows(X, y).to_numpy()
    for table in (cells, X.to_numpy(), cells.tolist(), X.set_axis([7, 8, 9], axis=1)):
        assert np.array_equal(training_rows(table, y).to_numpy(), expected)


def test_pandas_output_changes_nothing(customers):
    X, y = customers
    expected = make_smote_pipeline(random_state=0).fit(X, y).predict_proba(X)
    with config_context(transform_output="pandas"):
        assert make_smote_pipeline(random_state=0).fit(X, y).predict_proba(X) == pytest.approx(expected)


def test_a_row_is_predicted_alike_whatever_comes_with_it(customers):
    X, y = customers
    model = make_smote_pipeline(categorical=["store"]).fit(X, y)
    stranger = X[:1].assign(plan="never seen", store=np.nan, spend=None)
    together = model.predict_proba(pd.concat([X[:5], stranger]))
    assert together[:5] == pytest.approx(model.predict_proba(X[:5]))
    assert together[5:] == pytest.approx(model.predict_proba(stranger))


def test_columns_that_are_empty_in_training_may_be_filled_later(customers):
    X, y = customers
    model = make_smote_pipeline().fit(X.assign(note=None, score=np.nan), y)
    assert np.isfinite(model.predict_proba(X.assign(note="hello", score=0.5))).all()


def test_reordered_columns_are_refused(customers):
    X, y = customers
    with pytest.raises(ValueError, match="same order"):
        make_smote_pipeline().fit(X, y).predict(X.iloc[:, ::-1])


@pytest.mark.parametrize("weights", [[0.9, 0.1], [0.8, 0.15, 0.05]])
@pytest.mark.parametrize("sampler", ["smote", "random_under"])
@pytest.mark.parametrize("cure", [True, "prior"])
def test_both_cures_restore_the_class_frequencies(weights, sampler, cure):
    X, y = make_classification(
        2000,
        n_features=6,
        n_informative=4,
        n_classes=len(weights),
        weights=weights,
        class_sep=0.5,
        random_state=0,
    )

    def mean_probabilities(calibrate):
        model = make_smote_pipeline(sampler=sampler, calibrate=calibrate, random_state=0)
        return model.fit(X, y).predict_proba(X).mean(axis=0)

    assert mean_probabilities(False)[-1] > weights[-1] + 0.15
    assert mean_probabilities(cure) == pytest.approx(weights, abs=0.025)


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"sampler": "adasyn"}, 'ADASYN can\'t handle categorical.*Use sampler="smote"'),
        ({"sampler": "borderline_smote"}, "BorderlineSMOTE can't handle categorical"),
        ({"sampler": SMOTE()}, "SMOTE can't handle categorical"),
        ({"sampler": RandomOverSampler(shrinkage=1)}, "RandomOverSampler can't handle categorical"),
        ({"sampler": "smite"}, "Unknown sampler 'smite'.*random_over"),
        ({"k_neighbors": 40}, "Class 'left' has only 40.*Lower k_neighbors to 39"),
        ({"categorical": ["shop"]}, "'shop'.*The columns of X are .*'store'"),
        ({"categorical": [8]}, "categorical must be"),
        ({"categorical": "store"}, "categorical must be"),
        ({"calibrate": "yes"}, "calibrate must be"),
        ({"estimator": CalibratedClassifierCV()}, "would leak.*Put the pipeline inside it"),
    ],
)
def test_errors_say_what_to_do(customers, options, advice):
    with pytest.raises(ValueError, match=advice):
        make_smote_pipeline(**options).fit(*customers)


@pytest.mark.parametrize("sampler", ["smote", "adasyn", SMOTEENN()])
def test_too_few_minority_rows(numbers, sampler):
    X, _ = numbers
    with pytest.raises(ValueError, match=r"Class True has only 4 .*random_over"):
        make_smote_pipeline(sampler=sampler).fit(X, np.arange(len(X)) < 4)


def test_dates_and_sparse_matrices_are_refused(customers, numbers):
    X, y = customers
    with pytest.raises(TypeError, match="Column 'joined' holds dates"):
        make_smote_pipeline().fit(X.assign(joined=pd.Timestamp("2020-01-01")), y)
    with pytest.raises(TypeError, match="toarray"):
        make_smote_pipeline().fit(csr_array(numbers[0]), numbers[1])
