"""Predicts X.npy with model.json in the current folder, as XGBoost's quickest way from a file to a file.

XGBoost imports pandas and scikit-learn where they are installed. Modules named as arguments are hidden from it.
"""

import sys

import numpy

sys.modules.update(dict.fromkeys(sys.argv[1:]))
booster = __import__("xgboost").Booster(model_file="model.json")
numpy.save("theirs.npy", booster.inplace_predict(numpy.load("X.npy", mmap_mode="r")))
