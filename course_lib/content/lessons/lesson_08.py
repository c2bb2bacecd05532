from course_lib.questions.kinds import (
    Choice,
    Matching,
    MetricValue,
    MultipleChoice,
    Number,
    Pair,
    Right,
    Slip,
    TrueFalse,
    Wrong,
)
from course_lib.questions.kinds.task import Code, Instead
from course_lib.questions.question import Question
from course_lib.questions.vote import Guess, Vote

FLIGHTS = """
    from sklearn.linear_model import LinearRegression
    from sklearn.metrics import mean_absolute_error, root_mean_squared_error
    from sklearn.model_selection import KFold, cross_val_score, train_test_split
    from sklearn.tree import DecisionTreeRegressor

    from course_lib import datasets

    flights = datasets.flights()
    flights["minutes"] = flights["dep_delay"] + flights["air_time"]
    inputs = ["distance", "hour", "month"]
    rest, test = train_test_split(flights, test_size=2500, random_state=0)
    train, validation = train_test_split(rest, test_size=2500, random_state=0)
    folds = KFold(5, shuffle=True, random_state=0)
"""
RESAMPLES = """
    errors_a = np.array([2.0, 9.0, 4.0, 30.0, 5.0])
    errors_b = np.array([3.0, 8.0, 7.0, 32.0, 5.0])
    resamples = [[0, 0, 2, 3, 4], [1, 1, 2, 4, 4], [0, 2, 3, 3, 3]]
"""

QUESTIONS = [
    Question(
        id="search-scores",
        further=True,
        lesson=8,
        objective=1,
        prompt="""
            Three models predict how long a repair will take. Cross-validation with
            `scoring="neg_mean_absolute_error"` gives each one a mean score, shown below. What is
            the MAE of the best model, in hours?
        """,
        given={"score": [-4.6, -3.2, -7.5]},
        answer=Number(
            "-score.max()",
            Slip(
                "score.max()",
                "{answer} is the best score, but no MAE is negative. One step is left.",
                "negated-scorer",
            ),
            Slip(
                "-score.min()",
                "{answer} belongs to the lowest score. With a scorer, higher is always better.",
            ),
            Slip(
                "score.min()",
                "{answer} is the lowest score. Turn each score back into an MAE, then choose.",
            ),
            Slip("-score.mean()", "{answer} averages three different models. Pick the best."),
            unit="hours",
        ),
        hints=(
            "What did `neg_` do to each MAE?",
            "Change each sign, then take the smallest error.",
        ),
        solution="The highest score is the one nearest zero, which is the smallest error.",
    ),
    Question(
        id="bike-hire-r2",
        lesson=8,
        objective=1,
        prompt="""
            Three teams predict how many bicycles are rented each day. Each gets a negative R².
            Find the likely cause for each.

            - **Team 1** scores 0.99 on its training days, and −0.6 on days held out at random.
            - **Team 2** scores 0.8 on held-out summer days, and −2 on winter days.
            - **Team 3** scores 0.8 on a week of held-out days in its notebook, and −1 when the live
              service runs the same fitted model on that same week.
        """,
        answer=Matching(
            Pair("Team 1", "Overfitting", "The held-out days are of the same kind as the rest."),
            Pair("Team 2", "Data shift", "It did well on unseen days, until something changed."),
            Pair(
                "Team 3",
                "Inputs prepared differently",
                "The model and the days are the same. What comes before the model?",
            ),
            spare=("A scorer that changes the sign",),
        ),
        hints=(
            "For each team, what differs between the good score and the bad one?",
            "Is it whether the rows were seen, what kind of rows they are, or only the code?",
        ),
        solution="""
            Team 1 fails on unseen rows of the same kind. Team 2 fails only on rows of a new kind.
            Team 3 gets two scores from the same model and rows, so the inputs must reach it
            in two forms. No scorer changes the sign of R².
        """,
    ),
    Question(
        id="sorted-ascending",
        lesson=8,
        objective=2,
        prompt="""
            A script always picks the model with the *lowest* score. For which primary metrics does
            it pick the worst model?
        """,
        answer=MultipleChoice(
            Right("R²", "A higher R² is better."),
            Right(
                "`neg_root_mean_squared_error`", "The lowest score belongs to the largest error."
            ),
            Right("Tolerance accuracy", "More rows within the tolerance is better."),
            Wrong("MAPE", "It is a fraction, but a fraction of error."),
            Wrong("Median absolute error", "A smaller typical error is better."),
        ),
        hints=(
            "For each one, what would a perfect model score?",
            "The script goes wrong wherever a perfect model has the highest value.",
        ),
        solution="For errors, the lowest wins. For R², accuracies and scorers, the highest wins.",
    ),
    Question(
        id="rmse-then-r2",
        further=True,
        lesson=8,
        objective=2,
        prompt="""
            On one test set, model P has a lower RMSE than model Q.

            **Claim:** P is sure to have the higher R² there, too.
        """,
        answer=TrueFalse(
            True,
            Right(
                "Both models' squared errors are divided by the same total, SStot",
                "SStot comes from the actual values alone, so less squared error means more R².",
            ),
            Wrong(
                "A model that wins on one metric wins on the others too",
                "Not on all of them: the model with the lower RMSE can have the higher MAE.",
            ),
            Wrong(
                "R² also depends on how widely each model's own predictions are spread",
                "The spread in R² is that of the actual values, which the models share.",
            ),
            Wrong(
                "R² has no unit, so large errors count less than they do in RMSE",
                "Dividing removes the unit, but the errors are squared in both.",
            ),
            if_wrong="Write both scores with SSres. On the same rows, what else can differ "
            "between P and Q?",
        ),
        hints=(
            "R² = 1 − SSres / SStot. Which part depends on the model?",
            "RMSE is the root of SSres / n. What does a lower RMSE say about SSres?",
        ),
        solution="On the same rows, R² falls exactly when the squared error rises.",
    ),
    Question(
        id="gap-spans-zero",
        lesson=8,
        objective=3,
        prompt="""
            On 80 test days, a new model's MAE is 1.5 kWh lower than the old one's. The 95% paired
            confidence interval for that gain is −0.9 to 3.8 kWh. What can you say?
        """,
        answer=Choice(
            Right(
                "These days are too few to show which model is better",
                "A small loss and a large gain are both possible. More test days would help.",
            ),
            Wrong(
                "The two models are equally good at this task",
                "The interval also includes a gain of 3 kWh. Finding no proof of a gap does not "
                "prove that there is none.",
            ),
            Wrong(
                "The new model is better, as most of the interval is above 0",
                "It may be, but chance alone often gives a lead of this size.",
            ),
            Wrong(
                "More resamples would show the better model",
                "More resamples make the ends of the interval more exact. They add no new days, "
                "so it stays as wide.",
            ),
        ),
        hints=("Is 0 inside the interval?", "Which other values are inside it?"),
        solution="An interval that includes 0 does not show a gap, and does not show a tie.",
    ),
    Question(
        id="resample-by-hand",
        further=True,
        lesson=8,
        objective=3,
        prompt="""
            Here are two models' absolute errors on four test rows. One resample draws rows 1, 3, 3
            and 4. On that resample, what is B's MAE minus A's?
        """,
        given={"model_a": [2, 9, 4, 6], "model_b": [3, 5, 10, 7]},
        unit="minutes",
        answer=Number(
            "(model_b - model_a)[[0, 2, 2, 3]].mean()",
            Slip(
                "(model_b - model_a).mean()",
                "{answer} is the gap on the original rows. The resample has no row 2.",
            ),
            Slip(
                "(model_b - model_a)[[0, 2, 3]].mean()",
                "{answer} counts row 3 once. It was drawn twice, so it counts twice.",
            ),
            Slip("(model_a - model_b)[[0, 2, 2, 3]].mean()", "{answer} is A's MAE minus B's."),
            Slip(
                "(model_b - model_a)[[0, 2, 2, 3]].sum()",
                "{answer} is the gap between the totals. An MAE is a mean.",
                "sum-not-mean",
            ),
            unit="minutes",
        ),
        hints=(
            "Write out the four errors that each model gets on the resample.",
            "A's are 2, 4, 4 and 6. Use the same rows for B.",
        ),
        solution="A paired bootstrap repeats this step many times, and keeps the middle 95% of "
        "the gaps.",
    ),
    Question(
        id="overlapping-intervals",
        further=True,
        lesson=8,
        objective=3,
        prompt="""
            A paper scores two models on the same test rows. It gives each RMSE with its own 95%
            confidence interval: 18 to 26 for one, and 19 to 27 for the other. It concludes: "The
            intervals overlap, so the gap is only luck." What is wrong?
        """,
        answer=Choice(
            Right(
                "Both scores may rise and fall together, so their gap needs a paired interval",
                "Hard rows are often hard for both, and pairing cancels that shared luck.",
            ),
            Wrong(
                "Nothing: if the intervals overlap, the gap may always be luck",
                "Two intervals can overlap even if the same model wins on every resample.",
            ),
            Wrong(
                "Both ends of the first are lower, which proves the first model better",
                "That happens whenever one score is a little lower, by luck or not.",
            ),
            Wrong(
                "Each of the models should be scored on a separate test set",
                "That would add the luck of two different samples to the gap.",
            ),
        ),
        hints=(
            "Each interval describes one score alone. Which number is the conclusion about?",
            "What happens to both scores when a resample holds many hard rows?",
        ),
        solution="Subtract within each resample first, and take the interval afterwards.",
    ),
    Question(
        id="validate-a-deep-tree",
        lesson=8,
        objective=1,
        prompt="""
            A decision tree sorts rows into groups, and predicts each group's mean. Fit this
            one on `inputs`. Compute `deep_mae`: the MAE that you would use to *choose* a model.
        """,
        answer=Code(
            {"deep_mae": "the tree's MAE"},
            """
            deep_tree = DecisionTreeRegressor(random_state=0)
            deep_tree.fit(train[inputs], train["minutes"])
            deep_pred = deep_tree.predict(validation[inputs])
            deep_mae = mean_absolute_error(validation["minutes"], deep_pred)
            """,
            Instead(
                "validation[",
                "train[",
                "{answer} is the MAE on the training flights. This tree remembers them, so the "
                "score is much too good. Score rows that it has not seen.",
                "scored-on-training-rows",
            ),
            Instead(
                "validation[",
                "test[",
                "{answer} is the MAE on the test flights. If they help you to choose, they are no "
                "longer a fair test. Which set is for choosing?",
                "chose-on-test-rows",
            ),
            *(
                Instead(
                    'fit(train[inputs], train["minutes"])',
                    f'fit({rows}[inputs], {rows}["minutes"])',
                    f"{{answer}} comes from a tree fitted on `{rows}`, so it has already seen the "
                    "flights that you scored. Fit it on `train`.",
                    "scored-on-training-rows",
                )
                for rows in ("validation", "rest", "flights")
            ),
            Instead(
                "mean_absolute_error(",
                "root_mean_squared_error(",
                "{answer} is the RMSE. The task asks for the MAE.",
            ),
            given=FLIGHTS,
            starter="""
            from sklearn.tree import DecisionTreeRegressor

            deep_tree = DecisionTreeRegressor(random_state=0)
            # Fit the tree to predict "minutes". Then predict, and score.
            deep_mae = ...
            """,
            metrics={"deep_mae": MetricValue("mae", 'validation["minutes"]', "deep_pred")},
        ),
        hints=(
            "There are three sets of rows. One is for fitting, and another is for choosing.",
            'Start with `deep_tree.fit(train[inputs], train["minutes"])`.',
            "Predict `validation[inputs]`. Give the actual minutes of those flights, and your "
            "predictions, to `mean_absolute_error`.",
        ),
        solution="On its training flights, this tree looks several times better. It is overfitted.",
    ),
    Question(
        id="cross-validate-distance",
        lesson=8,
        objective=1,
        prompt="""
            Cross-validate a line that knows only `"distance"`, on `train` with the same `folds`.
            Use the scorer `"neg_root_mean_squared_error"`. Set `distance_rmse` to the mean RMSE.
        """,
        answer=Code(
            {"distance_rmse": "the mean of the five RMSEs"},
            """
            fold_scores = cross_val_score(
                LinearRegression(),
                train[["distance"]],
                train["minutes"],
                cv=folds,
                scoring="neg_root_mean_squared_error",
            )
            distance_rmse = -fold_scores.mean()
            """,
            Instead(
                "-fold_scores",
                "fold_scores",
                "{answer} still has the scorer's minus sign. An RMSE is never negative.",
                "negated-scorer",
            ),
            *(
                Instead(
                    "-fold_scores.mean()",
                    f"{sign}fold_scores",
                    "These are the five folds' scores. The task asks for one number: the mean "
                    "RMSE, which is positive.",
                )
                for sign in ("", "-")
            ),
            *(
                Instead(
                    'scoring="neg_root_mean_squared_error",\n)\ndistance_rmse = -',
                    f")\ndistance_rmse = {sign}",
                    "{answer} comes from R², which `cross_val_score` uses by default. Give it "
                    "`scoring=`.",
                )
                for sign in ("", "-")
            ),
            Instead(
                "neg_root_mean_squared_error",
                "neg_mean_absolute_error",
                "{answer} is the MAE. The variable `scoring` above names another scorer.",
            ),
            Instead(
                "neg_root_mean_squared_error",
                "neg_mean_squared_error",
                "{answer} is the MSE, in minutes². The scorer's name needs `root_`.",
                "forgot-root",
            ),
            Instead(
                "cv=folds",
                "cv=5",
                "{answer} comes from other folds. To compare models fairly, give them all the same "
                "ones: `cv=folds`.",
            ),
            Instead(
                '[["distance"]]',
                "[inputs]",
                "{answer} is for the line with all three features. Use only the distance.",
            ),
            *(
                Instead(
                    "train[",
                    f"{rows}[",
                    f"{{answer}} uses `{rows}`, so the test flights take part in the choice. "
                    "Cross-validate on `train`.",
                    "chose-on-test-rows",
                )
                for rows in ("flights", "test")
            ),
            *(
                Instead(
                    "train[",
                    f"{rows}[",
                    f"{{answer}} uses `{rows}`. To compare with the line above, use the same rows: "
                    "`train`.",
                )
                for rows in ("validation", "rest")
            ),
            Instead(
                "-fold_scores.mean()",
                'root_mean_squared_error(train["minutes"], LinearRegression()'
                '.fit(train[["distance"]], train["minutes"]).predict(train[["distance"]]))',
                "{answer} scores the same rows that the line was fitted on. Use `cross_val_score`.",
                "scored-on-training-rows",
            ),
            given=FLIGHTS,
            starter="""
            # Get the five scores, and turn them into one RMSE.
            distance_rmse = ...
            """,
        ),
        hints=(
            "Copy the call to `cross_val_score` above. Two of its arguments must change.",
            'The features must be a table, so use two pairs of brackets: `train[["distance"]]`.',
            "Take the mean of the five scores, and change its sign.",
        ),
        solution="Use the same rows and the same folds for every model that you compare.",
    ),
    Question(
        id="three-paired-gaps",
        lesson=8,
        objective=3,
        prompt="""
            These are two made-up models' absolute errors. Each resample is a list of row numbers.
            Make `paired_gaps`: a list with B's MAE minus A's MAE, for each resample.
        """,
        answer=Code(
            {"paired_gaps": "one gap for each resample"},
            """
            paired_gaps = []
            for drawn in resamples:
                paired_gaps.append(errors_b[drawn].mean() - errors_a[drawn].mean())
            """,
            Instead(
                "errors_b[drawn].mean() - errors_a[drawn].mean()",
                "errors_a[drawn].mean() - errors_b[drawn].mean()",
                "{answer} is A's MAE minus B's. Subtract in the other order.",
            ),
            Instead(
                ".mean()",
                ".sum()",
                "{answer} are the gaps between the totals. An MAE is a mean.",
                "sum-not-mean",
            ),
            Instead(
                "[drawn]",
                "",
                "{answer} repeats the gap on the original rows. Select each resample's rows first.",
            ),
            *(
                Instead(
                    f"errors_{model}[drawn]",
                    f"errors_{model}",
                    f"{{answer}} does not resample `errors_{model}`. Score both models on the same "
                    "resample.",
                )
                for model in "ab"
            ),
            Instead(
                "errors_b[drawn].mean() - errors_a[drawn].mean()",
                "np.abs(errors_b[drawn] - errors_a[drawn]).mean()",
                "{answer} removes the sign of each difference. The errors are already absolute, "
                "and a row where B is better must lower the gap.",
            ),
            Instead(
                "    paired_gaps.append",
                "    pass\npaired_gaps.append",
                "{answer} has only the last resample. Put the `append` line inside the loop.",
            ),
            given=RESAMPLES,
            starter=RESAMPLES
            + "\n    # Loop over the resamples, and collect the gaps.\n    paired_gaps = ...",
        ),
        hints=(
            "`errors_a[[0, 0, 2, 3, 4]]` gives A's errors on the first resample.",
            "Start with `paired_gaps = []`. Then write `for drawn in resamples:`.",
            "Inside the loop, `errors_a[drawn].mean()` is A's MAE. Add each gap to the list with "
            "`paired_gaps.append(...)`.",
        ),
        solution="A's MAE moves between 6.4 and 19.2, but the gap stays between 0.2 and 2.",
    ),
]

VOTES = [
    Vote(
        id="refit-the-scaler",
        prompt="""
            A line learns from scaled Ames houses, with a mean price of 180,000 dollars. It then
            gets a batch of expensive houses, with a mean price of 310,000. By mistake, the code
            fits a **new** scaler on that batch. What is the mean prediction?
        """,
        guesses=(
            Guess("About 180,000 dollars", "refitted.mean() < 215_000"),
            Guess("About 250,000 dollars", "215_000 <= refitted.mean() < 280_000"),
            Guess("About 310,000 dollars", "280_000 <= refitted.mean() < 375_000"),
            Guess("About 440,000 dollars", "refitted.mean() >= 375_000"),
        ),
        given="""
            from sklearn.linear_model import LinearRegression
            from sklearn.metrics import r2_score
            from sklearn.model_selection import train_test_split
            from sklearn.preprocessing import StandardScaler

            from course_lib import datasets
        """,
        code="""
            columns = ["gr_liv_area", "total_bsmt_sf", "year_built", "garage_cars"]
            past, new = train_test_split(datasets.ames(under_sq_ft=4000), random_state=0)
            batch = new[new["neighborhood"] == "Northridge_Heights"]
            prices = batch["sale_price"]

            scaler = StandardScaler().fit(past[columns])
            model = LinearRegression().fit(scaler.transform(past[columns]), past["sale_price"])
            kept = model.predict(scaler.transform(batch[columns]))

            new_scaler = StandardScaler().fit(batch[columns])
            refitted = model.predict(new_scaler.transform(batch[columns]))

            print(f"Actual prices:   mean {prices.mean():,.0f}")
            for name, each in {"Training scaler:": kept, "New scaler:": refitted}.items():
                print(f"{name:16} mean {each.mean():,.0f}, R² {r2_score(prices, each):.2f}")
        """,
        explanation="""
            The new scaler moves the batch's mean to 0. For the model, 0 means an average Ames
            house. So it gives ordinary prices to expensive houses. R² falls from 0.63 to −1.69,
            and Python shows no error.

            Fit a scaler on the training rows only. For new rows, use only its `transform`.
        """,
    ),
    Vote(
        id="overlap-and-wins",
        prompt="The two intervals overlap a lot. In how many of the 1,000 resamples does the line "
        "have a lower MAE than the tree?",
        guesses=(
            Guess("About 600", "wins < 700"),
            Guess("About 800", "700 <= wins < 950"),
            Guess("Almost all, or all", "wins >= 950"),
        ),
        given="""
            from course_lib import datasets

            actual, predictions, y_train = datasets.flight_predictions()
            line_errors = np.abs(actual - predictions["Line"])
            tree_errors = np.abs(actual - predictions["Tree"])
            rng = np.random.default_rng(seed=0)
            resamples = [rng.integers(2500, size=2500) for _ in range(1000)]
            line_maes = np.array([line_errors[rows].mean() for rows in resamples])
            tree_maes = np.array([tree_errors[rows].mean() for rows in resamples])
        """,
        code="""
            gaps = tree_maes - line_maes
            wins = np.sum(gaps > 0)
            low, high = np.quantile(gaps, [0.025, 0.975])
            print(f"The line wins in {wins:,} of 1,000 resamples.")
            print(f"95% confidence interval for the gap: {low:.1f} to {high:.1f} minutes")
        """,
        explanation="""
            A resample with many long delays is hard for *both* models. Both scores rise together,
            and the gap changes very little.

            So do not compare two separate intervals. Score both models on the same resample,
            subtract, and make an interval for the **gap**. This is the **paired bootstrap**.
        """,
    ),
]
