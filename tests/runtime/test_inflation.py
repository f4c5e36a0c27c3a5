import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import RandomUnderSampler
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, cross_val_score, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

from leakcheck.runtime import hooks, measure_inflation, watch
from leakcheck.runtime.replay import Replayer

pytestmark = pytest.mark.no_leakcheck
MODEL = make_pipeline(StandardScaler(), KNeighborsClassifier())


def rescores(program):
    with watch() as run, hooks.observing(replayer := Replayer(run.recorder.ledger)):
        program()
    assert not replayer.faults
    return [rescore.text for rescore in replayer.rescores()]


def test_noise_scores_well_only_with_the_leak(noise):
    sampler = SMOTE(random_state=0)
    with watch() as run:
        result = measure_inflation(sampler, MODEL, *noise, scoring="roc_auc")
    assert run.findings == []
    assert not hasattr(sampler, "sampling_strategy_")
    assert result.reported > 0.9
    assert result.in_fold == pytest.approx(0.5, abs=0.12)
    leaky = cross_val_score(MODEL, *sampler.fit_resample(*noise), scoring="roc_auc")
    assert result.reported_scores == tuple(leaky)


def test_bad_input_is_named(noise):
    with pytest.raises(TypeError, match="must be a sampler"):
        measure_inflation(MODEL, SMOTE(), *noise)
    with pytest.raises(ValueError, match="a number or a splitter"):
        measure_inflation(SMOTE(), MODEL, *noise, cv=list(KFold().split(noise[0])))


def test_a_replay_of_chained_samplers_matches_the_measurement(noise):
    chain = make_pipeline(SMOTE(sampling_strategy=0.5, random_state=0), RandomUnderSampler(random_state=0))
    metrics = ["f1", "roc_auc"]
    texts = rescores(lambda: cross_validate(MODEL, *chain.fit_resample(*noise), cv=3, scoring=metrics))
    assert texts == [
        f"{name} {measure_inflation(chain, MODEL, *noise, cv=3, scoring=name)}" for name in metrics
    ]


def test_calls_that_cannot_be_replayed_say_why(noise):
    def program():
        cross_val_score(MODEL, *noise)
        X, y = SMOTE().fit_resample(*noise)
        cross_val_score(MODEL, StandardScaler().fit_transform(X), y)
        cross_val_score(MODEL, X, y, cv=GroupKFold(2), groups=[row % 2 for row in range(len(y))])
        cross_val_score(MODEL, X, y, cv=list(KFold(shuffle=True).split(X)))
        GridSearchCV(MODEL, {}).fit(X, y)
        cross_val_score(MODEL, *SMOTE(k_neighbors=39).fit_resample(*noise))

    reasons = ["rows were changed", "groups", "fixed positions", "only cross_val_score", "n_neighbors"]
    for text, reason in zip(rescores(program), reasons, strict=True):
        assert text.startswith("not rescored")
        assert reason in text
