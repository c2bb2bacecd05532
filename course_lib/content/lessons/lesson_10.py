from course_lib.questions.kinds import Choice, MultipleChoice, Right, TrueFalse, Wrong
from course_lib.questions.kinds.task import Code, Instead
from course_lib.questions.question import Question
from course_lib.questions.vote import Guess, Vote

AMES = """
    from sklearn.linear_model import LinearRegression
    from sklearn.metrics import mean_absolute_error, root_mean_squared_error
    from sklearn.model_selection import GroupKFold, KFold, cross_val_score, train_test_split
    from sklearn.neighbors import KNeighborsRegressor
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    from course_lib import datasets

    features = ["gr_liv_area", "total_bsmt_sf", "year_built", "garage_cars", "lot_area"]
    # Identical houses are equally near, and rounding would decide which are the five neighbours.
    houses = datasets.ames(under_sq_ft=4000).drop_duplicates(features)
    X = houses[features]
    y = houses["sale_price"]
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=1)
"""
THREE_MODELS = """
    # Residuals in minutes, with one list for each model: valid_residuals[0] is the first model's.
    valid_residuals = np.array([[4, -3, 2, -3], [-1, 3, -2, -2], [5, -4, -6, 3]])
    test_residuals = np.array([[2, -3, 4, -1], [-5, 2, -3, 4], [3, -6, 4, -4]])
"""
_PIPELINE = """\
knn = make_pipeline(StandardScaler(), KNeighborsRegressor())
knn.fit(X_train, y_train)
knn_pred = knn.predict(X_test)"""


def _scaled_by_hand(for_training: str, for_test: str) -> str:
    """In place of the pipeline: a scaler fitted on each of these tables."""
    return (
        f"scaled = StandardScaler().fit({for_training}).transform(X_train)\n"
        "knn = KNeighborsRegressor().fit(scaled, y_train)\n"
        f"knn_pred = knn.predict(StandardScaler().fit({for_test}).transform(X_test))"
    )


QUESTIONS = [
    Question(
        id="known-at-admission",
        lesson=10,
        objective=1,
        prompt="""
            When a patient arrives, a hospital predicts how many days they will stay. Its table of
            past patients has these columns. Which would leak, if they were used as features?
        """,
        answer=MultipleChoice(
            Wrong(
                "The length of the patient's previous stay",
                "It is the same kind of number as the target, but it is known on arrival.",
            ),
            Right(
                "The number of blood tests during the stay",
                "The number of tests is known only at the end, and it grows with the stay.",
            ),
            Wrong(
                "The first doctor's estimate, on arrival, of the stay",
                "It may be very close to the target, but it is known in time. So it is fair.",
            ),
            Right(
                "The department from which the patient went home",
                "Patients move between departments, so the last one is not known on arrival.",
            ),
        ),
        hints=(
            "A feature does not leak just because it is useful.",
            "Imagine that the patient has just arrived. Which columns are still empty?",
        ),
        solution="A table of past cases shows every column as if it had always been there. Ask "
        "when each one was filled in.",
    ),
    Question(
        id="scale-inside-the-split",
        lesson=10,
        objective=1,
        prompt="Fit `KNeighborsRegressor()` on scaled features of the training houses, without "
        "leakage. Put its MAE on the test houses in `knn_mae`.",
        answer=Code(
            {"knn_mae": "the test MAE"},
            f"{_PIPELINE}\nknn_mae = mean_absolute_error(y_test, knn_pred)",
            Instead(
                _PIPELINE,
                _scaled_by_hand("X", "X"),
                "{answer} comes from a scaler that was fitted on all the houses, so it has seen "
                "the test rows. The difference is small here, but fit it on the training rows "
                "only. A pipeline does that for you.",
                "prepared-before-split",
            ),
            Instead(
                _PIPELINE,
                _scaled_by_hand("X_train", "X_test"),
                "{answer} comes from fitting a scaler again on the test houses. They need the "
                "same scaling as the training houses: `transform`, not `fit_transform`.",
                "scaler-refitted",
            ),
            Instead(
                "StandardScaler(), ",
                "",
                "{answer} comes from features that are not scaled. Then one square foot counts "
                "as much as one garage space. Put a `StandardScaler()` before the model.",
            ),
            Instead(
                _PIPELINE,
                "knn = KNeighborsRegressor().fit(StandardScaler().fit_transform(X_train), y_train)"
                "\nknn_pred = knn.predict(X_test)",
                "{answer} comes from scaling the training houses, but not the test houses. A "
                "pipeline scales both in the same way.",
            ),
            Instead(
                "fit(X_train, y_train)",
                "fit(X, y)",
                "{answer} comes from fitting on all the houses. Each test house is then one of "
                "its own neighbours. Fit on the training houses.",
                "saw-the-test-rows",
            ),
            Instead(
                "X_test)\nknn_mae = mean_absolute_error(y_test",
                "X_train)\nknn_mae = mean_absolute_error(y_train",
                "{answer} is the MAE on the training houses. Score the test houses.",
                "scored-on-training-rows",
            ),
            Instead(
                "KNeighborsRegressor()",
                "LinearRegression()",
                "{answer} is the MAE of linear regression. Use `KNeighborsRegressor()`.",
            ),
            Instead(
                "mean_absolute_error(",
                "root_mean_squared_error(",
                "{answer} is the RMSE. The task asks for the MAE.",
            ),
            given=AMES,
            starter="# Scale, fit, predict, and compute knn_mae.",
        ),
        hints=(
            "Look at the cell above. Only the last step of the pipeline must change.",
            "Fit the pipeline on `X_train` and `y_train`. Give `X_test` to `predict` as it is: "
            "the pipeline scales it.",
            "`mean_absolute_error` takes `y_test` and your predictions.",
        ),
        solution="A scaler that sees the test rows usually changes the score only a little, in "
        "either direction. But a pipeline is less code, and it is also safe for steps that leak "
        "much more.",
    ),
    Question(
        id="choose-then-report",
        lesson=10,
        objective=2,
        prompt="Three made-up models predict waiting times. Here are their residuals on four "
        "validation rows and four test rows. Choose one model by MAE, and put the MAE that you "
        "would report for it in `reported_mae`.",
        answer=Code(
            {"reported_mae": "the MAE to report"},
            """
            valid_maes = np.abs(valid_residuals).mean(axis=1)
            best = np.argmin(valid_maes)
            reported_mae = np.abs(test_residuals[best]).mean()
            """,
            Instead(
                "np.abs(valid_residuals)",
                "np.abs(test_residuals)",
                "{answer} is the lowest test MAE, so the test rows made the choice. Choose on the "
                "validation rows, even if another model then looks better.",
                "chose-on-test-rows",
            ),
            Instead(
                "test_residuals[best]",
                "valid_residuals[best]",
                "{answer} is the winner's validation MAE. That score chose the model, so it tends "
                "to be too good. Report a score that had no part in the choice.",
                "reported-validation-score",
            ),
            Instead(
                "np.abs(test_residuals[best])",
                "np.abs([valid_residuals[best], test_residuals[best]])",
                "{answer} includes the validation rows, which chose the model. Leave them out.",
                "reported-validation-score",
            ),
            Instead(
                "argmin",
                "argmax",
                "{answer} belongs to the model with the highest validation MAE. Lower is better.",
            ),
            Instead(
                "test_residuals[best]",
                "test_residuals",
                "{answer} is the mean for all three models. Report only the one that you chose.",
            ),
            Instead(
                "np.abs(test_residuals[best])",
                "test_residuals[best]",
                "{answer} lets positive and negative residuals cancel. Take their sizes first.",
                "signed-errors",
            ),
            given=THREE_MODELS,
            starter=THREE_MODELS + "\n    # Choose a model, and compute reported_mae.",
        ),
        hints=(
            "One of the two tables is for choosing, and the other is for reporting.",
            "`valid_residuals[0]` holds the first model's residuals. Print each model's MAE.",
            "Take the model with the lowest of these. Compute its MAE in the other table.",
        ),
        solution="The second model wins on the validation rows. Its test MAE is the fair one to "
        "report, although the first model has a lower one.",
    ),
    Question(
        id="score-new-neighbourhoods",
        lesson=10,
        objective=3,
        prompt="Now suppose that the model must price houses in neighbourhoods that it has never "
        'seen. Cross-validate `line` again, with `GroupKFold(5)` and `houses["neighborhood"]`. '
        "Put the mean MAE in `new_area_mae`.",
        answer=Code(
            {"new_area_mae": "the mean MAE of the five folds"},
            """
            area_scores = cross_val_score(
                line, X, y, cv=GroupKFold(5), groups=houses["neighborhood"], scoring=scoring
            )
            new_area_mae = -area_scores.mean()
            """,
            Instead(
                "GroupKFold(5)",
                "KFold(5, shuffle=True, random_state=0)",
                "{answer} comes from shuffled folds, which put each neighbourhood on both sides "
                "of the split. Give `cv=GroupKFold(5)`.",
                "split-a-group",
            ),
            Instead(
                "GroupKFold(5)",
                "5",
                "{answer} comes from plain folds, which ignore `groups`. Give `cv=GroupKFold(5)` "
                "too.",
                "split-a-group",
            ),
            Instead(
                "-area_scores",
                "area_scores",
                "{answer} is a `neg_` score. An MAE is never negative, so change its sign.",
                "negated-scorer",
            ),
            *(
                Instead(
                    ", scoring=scoring\n)\nnew_area_mae = -",
                    f"\n)\nnew_area_mae = {sign}",
                    "{answer} comes from R², which is the default score. Give `scoring` too.",
                )
                for sign in ("", "-")
            ),
            Instead(
                '"neighborhood"',
                '"year_sold"',
                "{answer} keeps each year together. The groups here are the neighbourhoods.",
                "split-a-group",
            ),
            given=AMES
            + """
    line = make_pipeline(StandardScaler(), LinearRegression())
    scoring = "neg_mean_absolute_error"
            """,
            starter="# Cross-validate by neighbourhood, and compute new_area_mae.",
        ),
        hints=(
            "Copy the call to `cross_val_score` above. One argument changes, and one is new.",
            '`cv=GroupKFold(5)` says how to split. `groups=houses["neighborhood"]` gives the '
            "group of each row.",
            "Take the mean of the five scores, and change its sign.",
        ),
        solution="The error is larger in a new neighbourhood. The shuffled score is still the "
        "right one for more houses in the known neighbourhoods.",
    ),
    Question(
        id="same-farms-both-sides",
        lesson=10,
        objective=3,
        prompt="""
            Last year, 40 farms weighed the harvest of a random half of their fields. A model will
            estimate last year's harvest for the other fields of the same farms.

            **Claim:** shuffled folds are a fair test, although each farm has fields on both sides
            of the split.
        """,
        answer=TrueFalse(
            True,
            Right(
                "In real use, the model has also seen some fields of each farm",
                "The test gives the model the same kind of information that real use does.",
            ),
            Wrong(
                "With 40 groups, the kind of split no longer changes the score",
                "However many farms there are, a known farm can be easier than a new one.",
            ),
            Wrong(
                "The fields of a farm are similar, so they must be in one fold",
                "That would test the model on new farms. Will it meet any?",
            ),
            Wrong(
                "A harvest has a date, so the split must be by time",
                "That would test a forecast. Does this model predict a later harvest?",
            ),
            if_wrong="Compare the test with real use. What does the model know about a farm in "
            "each?",
        ),
        hints=(
            "No kind of split is always right. It depends on the use.",
            "Are the fields to predict on new farms? Are they in a later year?",
        ),
        solution="The fields to predict are a random part of the same farms and year. Shuffled "
        "folds copy that. A split by farm would probably report too large an error.",
    ),
    Question(
        id="second-look-at-the-test",
        further=True,
        lesson=10,
        objective=2,
        prompt="A team did not like its test score. It changed the features 30 times, and kept "
        "the version with the best test score. What does it need for a fair final score?",
        answer=Choice(
            Wrong(
                "Nothing more, since no model was fitted on the test rows",
                "`fit` never saw them, but the team did, and used them to choose.",
                "chose-on-test-rows",
            ),
            Right(
                "A score on rows not used before",
                "The old test rows have become validation rows. Only unused rows can test.",
            ),
            Wrong(
                "A new random split of the same rows",
                "Some of the rows that chose the features would be in the new test set too.",
            ),
            Wrong(
                "A bootstrap on the same test rows",
                "A bootstrap draws from the same rows, so it keeps the winner's luck.",
            ),
        ),
        hints=(
            "Which job did the test rows do during those 30 changes?",
            "The winner was partly lucky on these rows. Where would that luck be absent?",
        ),
        solution="Rows are test rows only while they influence no decision.",
    ),
]

VOTES = [
    Vote(
        id="best-of-random-columns",
        prompt="""
            We simulate 100 rows with 5,000 features and a target. All are independent random
            numbers. Using all the rows, we keep the 20 features that are most correlated with the
            target. Then we cross-validate a linear regression on them. What R² do we get?
        """,
        guesses=(
            Guess("0 or below", "before <= 0"),
            Guess("Between 0 and 0.2", "0 < before <= 0.2"),
            Guess("Above 0.2", "before > 0.2"),
        ),
        code="""
            from sklearn.feature_selection import SelectKBest, f_regression
            from sklearn.linear_model import LinearRegression
            from sklearn.model_selection import cross_val_score
            from sklearn.pipeline import make_pipeline

            rng = np.random.default_rng(seed=0)
            noise = rng.normal(size=(100, 5000))
            target = rng.normal(size=100)

            selector = SelectKBest(f_regression, k=20)
            kept = selector.fit_transform(noise, target)
            before = cross_val_score(LinearRegression(), kept, target).mean()

            pipeline = make_pipeline(selector, LinearRegression())
            inside = cross_val_score(pipeline, noise, target).mean()

            print(f"Features chosen on all rows:         R² {before:.2f}")
            print(f"Chosen on each fold's training rows: R² {inside:.2f}")
        """,
        explanation="""
            R² is 0.43, although there is nothing to predict. Among 5,000 random features, some
            match the target by chance. We chose them on *all* the rows, so they match
            in the test folds too. When each fold chooses from its own training rows, R² is
            negative, and shows that the model is useless. So put the selection in a pipeline too.
        """,
    ),
    Vote(
        id="promise-for-the-autumn",
        prompt="""
            Lesson 04's boosting model promises a time that 90% of flights should meet. In a
            shuffled test, 89% meet it. Now we train it on January to September, with the same
            features. How many flights from October to December meet the promise?
        """,
        guesses=(
            Guess("Under 80%", "later < 0.8"),
            Guess("80% to 92%", "0.8 <= later <= 0.92"),
            Guess("Over 92%", "later > 0.92"),
        ),
        given="""
            from sklearn.model_selection import train_test_split

            from course_lib import datasets

            flights = datasets.flights()
            flights["minutes"] = flights["dep_delay"] + flights["air_time"]
            at_booking = ["distance", "hour", "month"]
        """,
        code="""
            from sklearn.ensemble import HistGradientBoostingRegressor

            def share_on_time(train, test):
                model = HistGradientBoostingRegressor(loss="quantile", quantile=0.9)
                model.fit(train[at_booking], train["minutes"])
                return np.mean(test["minutes"] <= model.predict(test[at_booking]))

            train, test = train_test_split(flights, random_state=0)
            shuffled = share_on_time(train, test)
            later = share_on_time(flights[flights["month"] <= 9], flights[flights["month"] > 9])
            print(f"Shuffled flights:    {shuffled:.0%}")
            print(f"October to December: {later:.0%}")
        """,
        explanation="""
            Only 73%. The model has never seen these months, so it treats them like the last month
            that it knows. That is September, when flights were fast and delays were short. Later
            flights spent longer in the air, and December also had long delays.

            The shuffled test hid the problem: it let the model learn about December from other
            flights of that same December. A real forecast cannot do that.
        """,
    ),
]
