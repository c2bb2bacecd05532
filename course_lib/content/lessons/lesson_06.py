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

TWENTY_HOUSES = """
    from sklearn.linear_model import LinearRegression
    from sklearn.metrics import r2_score
    from sklearn.model_selection import train_test_split

    from course_lib import datasets

    train, test = train_test_split(datasets.ames(), random_state=0)
    features = [
        "gr_liv_area", "total_bsmt_sf", "lot_area", "year_built", "garage_cars", "full_bath"
    ]
    few = train.head(20)
    model = LinearRegression().fit(few[features], few["sale_price"])
    training_r2 = r2_score(few["sale_price"], model.predict(few[features]))
"""
OVEN = """
    oven_actual = np.array([150, 180, 200, 220, 250])
    oven_shown = np.array([140, 158, 186, 196, 220])
"""

QUESTIONS = [
    Question(
        id="charge-for-columns",
        further=True,
        lesson=6,
        objective=1,
        prompt="""
            A least-squares model has 6 features and an intercept. On its 13 training rows, R² is
            0.8. What is its adjusted R²?
        """,
        given={"r2": 0.8, "n": 13, "p": 6},
        answer=Number(
            "1 - (1 - r2) * (n - 1) / (n - p - 1)",
            Slip(
                "1 - (1 - r2) * (n - 1) / (n - p - 2)",
                "{answer} counts the intercept as a seventh feature. The last “− 1” in the "
                "formula already counts it.",
                "intercept-counted",
            ),
            Slip(
                "1 - (1 - r2) * (n - 1) / (n - p)",
                "{answer} divides by n − p. Subtract 1 more, for the intercept.",
            ),
            Slip(
                "(1 - r2) * (n - 1) / (n - p - 1)",
                "{answer} is the unexplained share after the penalty. Subtract it from 1.",
                "forgot-one-minus",
            ),
            Slip("r2", "{answer} is the plain R², with no penalty yet.", "not-adjusted"),
        ),
        hints=(
            "Start with the unexplained share, 1 − R².",
            "Multiply that share by (n − 1) / (n − p − 1), with n = 13 and p = 6.",
        ),
        solution="Six features on so few rows double the unexplained share: 12 / 6 = 2.",
    ),
    Question(
        id="weather-columns",
        further=True,
        lesson=6,
        objective=1,
        prompt="""
            A colleague predicts the exam scores of 50 students from their hours of study, by least
            squares. They add 20 columns about the weather on each student's birthday, and training
            R² rises from 0.40 to 0.65. What does the rise tell you?
        """,
        answer=Choice(
            Right(
                "Very little: with only 50 students, 20 columns of random numbers would "
                "give a similar rise",
                "Least squares finds chance matches in any columns. Noise would give about the "
                "same rise. Score the model on other students.",
            ),
            Wrong(
                "The weather matters, because chance could not give a rise as large as this",
                "With only 50 rows, each new column can match a part of the noise by chance. How "
                "much could 20 columns match?",
            ),
            Wrong(
                "The model is not worse, because useless columns get a coefficient of 0",
                "They could get 0, but least squares gives them the values that fit the training "
                "rows best. That is how useless columns do harm.",
            ),
            Wrong(
                "Test R² must also rise, but by a smaller amount",
                "The two do not have to move together. Columns of noise raise one, and usually "
                "lower the other.",
            ),
        ),
        hints=(
            "Which rows were used to score the model?",
            "What would 20 columns of random numbers do to the same score?",
        ),
        solution="Adjusted R² is 0.39 both before and after, so the weather is no more useful "
        "than random numbers. Only a test on other students can show the harm that it does.",
    ),
    Question(
        id="spread-sets-the-score",
        lesson=6,
        objective=2,
        prompt="""
            A model predicts people's heights with an RMSE of 6 cm. For people of all ages, the
            standard deviation of the heights is 30 cm, and its R² is 0.96. In one school class, the
            RMSE is also 6 cm, but the standard deviation is 8 cm. What is its R² in the class?
        """,
        given={"rmse": 6, "spread": 8},
        answer=Number(
            "1 - (rmse / spread) ** 2",
            Slip(
                "1 - rmse / spread",
                "{answer} does not square the ratio. R² compares squared errors.",
            ),
            Slip(
                "(rmse / spread) ** 2",
                "{answer} is the unexplained share. Subtract it from 1.",
                "forgot-one-minus",
            ),
            Slip(
                "1 - (rmse / 30) ** 2",
                "{answer} is the score for all ages. The class has the same RMSE, but a smaller "
                "spread.",
            ),
            Slip(
                "1 - rmse / spread**2",
                "{answer} squares the standard deviation but not the RMSE. Square both.",
            ),
        ),
        hints=(
            "The standard deviation is the RMSE of always predicting the mean.",
            "Check the formula on all ages first: 1 − (6 / 30)² = 0.96.",
        ),
        solution="The model is as accurate in the class. But there, the mean is a better baseline.",
    ),
    Question(
        id="warm-thermometer",
        further=True,
        lesson=6,
        objective=2,
        prompt="""
            A thermometer always shows exactly 5 °C too much. Treat its readings over a year
            as predictions of the true temperature. Which scores say that it is perfect?
        """,
        answer=MultipleChoice(
            Right(
                "Explained variance",
                "Every residual is −5, so the residuals have no variance at all.",
            ),
            Right(
                "Squared correlation",
                "The readings follow the true values in an exact straight line, although it is "
                "the wrong line.",
            ),
            Wrong("R²", "It squares the residuals as they are, and each adds 25 to SSres."),
            Wrong("RMSE", "Every reading is wrong by 5 °C, so RMSE is 5 °C."),
        ),
        hints=(
            "Write down the residual of any one reading. How much do the residuals vary?",
            "A constant was added to every prediction. Which scores ignore that?",
        ),
        solution="A score that ignores the bias cannot tell you whether to trust the readings.",
    ),
    Question(
        id="closed-on-sundays",
        lesson=6,
        objective=3,
        prompt="""
            A shop's dashboard calls `r2_score` on each day's hourly sales, with the default
            settings. On Sundays the shop is closed, so every actual value is 0. The model predicts
            nearly 0, but never exactly 0, and the dashboard shows R² = 0.0.

            **Claim:** a model that predicted large sales on Sundays would get the same score.
        """,
        answer=TrueFalse(
            True,
            Right(
                "The 0.0 stands for −∞, which every error, small or large, gives here",
                "With SStot = 0, R² is the same for small errors and for huge ones.",
            ),
            Wrong(
                "Larger errors make SSres larger, and a larger SSres always lowers the score",
                "It does when SSres is divided by a positive number. What is SStot on a Sunday?",
            ),
            Wrong(
                "The first model is as good as predicting the mean, and the second is much worse",
                "Predicting the day's mean would be exactly right every hour. This model is not.",
            ),
            Wrong(
                "`r2_score` shows a 0.0 in place of any negative score",
                "It does return negative scores, for a model that is worse than the mean.",
                "clipped-at-zero",
            ),
            if_wrong="Write down 1 − SSres / SStot for a Sunday. Does the size of SSres change "
            "the result?",
        ),
        hints=(
            "What is SStot when every actual value is the same?",
            "What does the formula then give for a small SSres, and for a huge one?",
        ),
        solution="For such days, show MAE or RMSE, which need no spread in the actual values.",
    ),
    Question(
        id="price-in-millions",
        further=True,
        lesson=6,
        objective=3,
        prompt="""
            A model predicts two outputs for some flats: the price (200 to 500 thousand pounds) and
            the weeks needed to sell (2 to 8). R² is 0.98 for the price and 0.15 for the weeks. With
            `multioutput="variance_weighted"`, `r2_score` gives about 0.98.

            You now write the actual and the predicted prices in millions, so that 200 becomes 0.2.
            What happens to that weighted score?
        """,
        answer=Choice(
            Right(
                "It falls to about 0.15, because the weeks now have much more variance",
                "Each output's own R² is unchanged, but the weights depend on the units.",
            ),
            Wrong(
                "It stays near 0.98, because R² does not depend on the unit",
                "Each output's own R² has no unit. The weights that combine them do have one.",
            ),
            Wrong(
                "It rises to about 1, because the errors in price are now very small numbers",
                "The spread of the prices is smaller too, so their own R² is still 0.98.",
            ),
            Wrong(
                "It moves to 0.565, because the two outputs are now on the same scale",
                "That would need equal variances. Compare 0.2 to 0.5 with 2 to 8.",
            ),
        ),
        hints=(
            "Does either output's own R² change? Does either output's variance?",
            "Dividing the prices by 1,000 divides their variance by a million. Which output has "
            "the larger weight now?",
        ),
        solution="Weighting by variance makes sense only when the outputs share a unit.",
    ),
    Question(
        id="name-the-bug",
        further=True,
        lesson=6,
        objective=3,
        prompt="""
            Four people score a model in Python, and get a result that they cannot believe. What is
            the likely cause of each?
        """,
        answer=Matching(
            Pair(
                "100 rows give 10,000 residuals",
                "Broadcasting",
                "100 × 100 is every row paired with every row.",
            ),
            Pair(
                "Small errors give residuals of 254 and 255",
                "Integer overflow",
                "Those would be −2 and −1, if the type could hold them.",
            ),
            Pair(
                "Most residuals are NaN, but no value is missing",
                "Index alignment",
                "A NaN appears where a row finds no partner.",
            ),
            Pair(
                "RMSE agrees with a colleague's, but R² does not",
                "Swapped arguments",
                "The errors have the right sizes, so look at where SStot comes from.",
            ),
        ),
        hints=(
            "Three of the causes change the sizes of the residuals. One does not.",
            "Think about the two arrays: their shapes, their type of number, their labels and "
            "their order.",
        ),
        solution="None of the four gives an error message. Print a few residuals, and their shape, "
        "before you trust a score.",
    ),
    Question(
        id="score-twenty-houses",
        lesson=6,
        objective=1,
        prompt="That training R² looks excellent. Compute the model's adjusted R² as "
        "`adjusted_r2`, and its R² on the `test` houses as `test_r2`. Write one line under each "
        "comment.",
        answer=Code(
            {"adjusted_r2": "the adjusted R²", "test_r2": "the test R²"},
            """
            adjusted_r2 = 1 - (1 - training_r2) * (20 - 1) / (20 - 6 - 1)
            test_pred = model.predict(test[features])
            test_r2 = r2_score(test["sale_price"], test_pred)
            """,
            Instead(
                "20 - 6 - 1",
                "20 - 7 - 1",
                "{answer} counts the intercept as a feature. The formula's last “− 1” already "
                "counts it.",
                "intercept-counted",
            ),
            Instead(
                "20 - 6 - 1",
                "20 - 6",
                "{answer} divides by n − p. Subtract 1 more, for the intercept.",
                "intercept-unpaid",
            ),
            *(
                Instead(
                    "(20 - 1) / (20 - 6 - 1)",
                    fraction,
                    "{answer} comes from missing brackets. You need one pair around n − 1, and one "
                    "around n − p − 1.",
                )
                for fraction in (
                    "20 - 1 / 20 - 6 - 1",
                    "(20 - 1) / 20 - 6 - 1",
                    "20 - 1 / (20 - 6 - 1)",
                )
            ),
            Instead(
                "training_r2",
                "round(training_r2, 2)",
                "Your formula is right, but {answer} starts from the rounded R² that was printed. "
                "Use the variable `training_r2`.",
            ),
            Instead(
                "(20 - 1) / (20 - 6 - 1)",
                "(len(train) - 1) / (len(train) - 6 - 1)",
                "{answer} uses all the rows of `train` as n. The model learned from `few`.",
            ),
            Instead(
                "(20 - 1) / (20 - 6 - 1)",
                "(len(test) - 1) / (len(test) - 6 - 1)",
                "{answer} uses the test rows as n. The model learned from `few`.",
            ),
            Instead(
                "= 1 - (1",
                "= (1",
                "{answer} is the unexplained share after the penalty. Subtract it from 1.",
                "forgot-one-minus",
            ),
            Instead(
                "training_r2",
                'model.score(test[features], test["sale_price"])',
                "{answer} adjusts the test R². The penalty is for the training R² only.",
            ),
            Instead(
                'test["sale_price"], test_pred',
                'test_pred, test["sale_price"]',
                "{answer} comes from swapped arguments. In `r2_score`, the actual values go first.",
                "swapped-arguments",
            ),
            Instead(
                "test[features])\ntest_r2 = r2_score(test",
                "few[features])\ntest_r2 = r2_score(few",
                "{answer} is the training R² again. Predict and score the `test` houses.",
                "scored-on-training-rows",
            ),
            Instead(
                "test[features])\ntest_r2 = r2_score(test",
                "train[features])\ntest_r2 = r2_score(train",
                "{answer} scores `train`, which includes the houses that the model learned from. "
                "Predict and score the `test` houses.",
                "scored-on-training-rows",
            ),
            Instead(
                "model.predict(",
                'LinearRegression().fit(test[features], test["sale_price"]).predict(',
                "{answer} comes from a model that was fitted to the test houses. Do not call `fit` "
                "again. If you changed `model`, run the cell above once more.",
                "saw-the-test-rows",
            ),
            given=TWENTY_HOUSES,
            starter="""
            # 1. adjusted_r2: use training_r2, with n = 20 and p = 6.

            # 2. Predict the test houses with model.

            # 3. test_r2: score those predictions.
            """,
            metrics={"test_r2": MetricValue("r2", 'test["sale_price"]', "test_pred")},
        ),
        hints=(
            "Start the first line with `adjusted_r2 = 1 - (1 - training_r2) *`. Put brackets "
            "around the top of the fraction, and around the bottom.",
            "The cell above predicts and scores `few`. Do the same for `test`.",
            '`r2_score` takes `test["sale_price"]` first, and your predictions second.',
        ),
        solution="The penalty lowers the score only a little. The test R² is much lower: 20 "
        "houses are too few to learn from, and only new rows show it.",
    ),
    Question(
        id="score-the-oven",
        lesson=6,
        objective=2,
        prompt="An oven's display predicts its actual temperature, in °C. Compute `oven_r2` and "
        "`oven_explained` (the explained variance) with NumPy. Why do they differ?",
        answer=Code(
            {"oven_r2": "R²", "oven_explained": "the explained variance"},
            """
            oven_errors = oven_actual - oven_shown
            oven_r2 = 1 - np.mean(oven_errors**2) / np.var(oven_actual)
            oven_explained = 1 - np.var(oven_errors) / np.var(oven_actual)
            """,
            Instead(
                "np.var(oven_actual)",
                "np.var(oven_shown)",
                "{answer} divides by the variance of the predictions, as swapped arguments would. "
                "Divide by the variance of the actual values.",
                "swapped-arguments",
            ),
            Instead(
                "np.var(oven_actual)",
                "np.std(oven_actual)",
                "{answer} divides by the standard deviation. The variance is its square: `np.var`.",
            ),
            Instead(
                "np.mean(oven_errors**2)",
                "np.mean(oven_errors) ** 2",
                "{answer} squares the mean residual. For the MSE, square first, then take "
                "the mean.",
            ),
            Instead(
                "np.var(oven_errors)",
                "np.mean(oven_errors**2)",
                "{answer} is R² again. Use the variance of the residuals in place of their MSE.",
            ),
            Instead(
                "np.var(oven_errors)",
                "np.var(oven_errors**2)",
                "{answer} uses the variance of the squared residuals. `np.var` does the squaring, "
                "so give it the residuals themselves.",
            ),
            Instead(
                "np.var(oven_errors) / np.var(oven_actual)",
                "np.std(oven_errors) / np.std(oven_actual)",
                "{answer} uses standard deviations. The variance is their square: `np.var`.",
            ),
            Instead(
                "np.var(oven_errors)",
                "np.var(oven_shown)",
                "{answer} uses the variance of the predictions. Use the variance of the residuals.",
            ),
            Instead(
                "= 1 - ",
                "= ",
                "{answer} is the unexplained share. Subtract it from 1.",
                "forgot-one-minus",
            ),
            given=OVEN,
            starter=OVEN
            + """
    # 1. Compute the residuals.

    # 2. oven_r2: 1 minus their MSE divided by the variance of the actual values.

    # 3. oven_explained: the same, with their variance in place of their MSE.
            """,
            metrics={"oven_r2": MetricValue("r2", "oven_actual", "oven_shown")},
        ),
        hints=(
            "The residuals are `oven_actual - oven_shown`. Give them a name of your own.",
            "Their MSE is the `np.mean` of their squares. Their variance is `np.var` of them.",
            "Both scores have the form `1 - something / np.var(oven_actual)`.",
        ),
        solution="The display is 20 °C too low on average. R² counts that bias as error. Explained "
        "variance does not, so it makes the display look almost perfect.",
    ),
]

VOTES = [
    Vote(
        id="three-dice",
        prompt="""
            We fit the prices of five made-up houses from their floor area. The training R² is
            0.57. Then we roll three dice for each house, and use the three numbers as three
            more features. What is the training R² now?
        """,
        guesses=(
            Guess("Below 0.57", "r2 < 0.57"),
            Guess("Still about 0.57", "0.57 <= r2 < 0.65"),
            Guess("About 0.8", "0.65 <= r2 < 0.999999"),
            Guess("Exactly 1", "r2 >= 0.999999"),
        ),
        given="from course_lib.metrics import r2_score",
        code="""
            price = np.array([200, 250, 180, 300, 400])
            area = np.array([95, 120, 70, 160, 135])
            dice = np.random.default_rng(seed=3).integers(1, 7, size=(5, 3))

            for count in [0, 1, 2, 3]:
                # The column of ones gives the intercept.
                X = np.column_stack([np.ones(5), area, dice[:, :count]])
                coefficients = np.linalg.lstsq(X, price)[0]  # least squares
                r2 = r2_score(price, X @ coefficients)
                print(f"Dice: {count}. Training R²: {r2:.2f}")
        """,
        explanation="""
            The dice give a perfect score. Least squares could give a new feature the coefficient
            0, so the training R² never falls. Usually the feature matches some of the errors by
            chance, and R² rises. Here the model chooses five numbers (four coefficients and the
            intercept) for five prices. That is enough to fit every price exactly.
        """,
    ),
    Vote(
        id="double-every-prediction",
        prompt="""
            A model predicts five house prices well. Then a bug doubles every prediction. Which
            scores get worse: R², explained variance, or the squared correlation?
        """,
        guesses=(
            Guess("All three", "worse == [True, True, True]"),
            Guess("R² and explained variance", "worse == [True, True, False]"),
            Guess("Only R²", "worse == [True, False, False]"),
        ),
        code="""
            actual = np.array([200, 250, 180, 300, 400])
            predicted = np.array([190, 265, 175, 290, 340])

            def three_scores(name, guess):
                r2 = 1 - np.mean((actual - guess) ** 2) / np.var(actual)
                explained = 1 - np.var(actual - guess) / np.var(actual)
                r = np.corrcoef(actual, guess)[0, 1]
                print(f"{name}: R² {r2:.2f}, explained variance {explained:.2f}, r² {r**2:.2f}")
                return np.round([r2, explained, r**2], 6)

            before = three_scores("At first", predicted)
            doubled = three_scores("Doubled ", predicted * 2)
            three_scores("Plus 100", predicted + 100)
            worse = list(doubled < before)
        """,
        explanation="""
            The squared correlation does not change. It measures how close the points are to a
            straight line, and *any* straight line is enough. Explained variance falls, because
            the errors are now larger for expensive houses than for cheap ones. Both of these
            scores ignore a constant added to every prediction (the last line). Only R² measures
            whether the predictions are right. It is sure to equal r² only for least squares with
            an intercept, on the training rows.
        """,
    ),
]
