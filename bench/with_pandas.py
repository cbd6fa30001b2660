"""What `bench/importing.py` compares with: a TSV file to the three context matrices, by pandas."""

import sys

import numpy as np
import pandas
from scipy import sparse

table = pandas.read_table(sys.argv[1], dtype=str, na_filter=False)
table = table.assign(tag=table["tag"].str.lower().str.strip()).drop_duplicates()
sizes = table.nunique()
table = table[table["tag"].isin(table["tag"].value_counts().head(10_000).index)]
tag = table.groupby("tag", sort=False).ngroup()
by_post, by_resource, by_user = (
    sparse.csr_array((np.ones(len(tag), "f4"), (tag, table.groupby(keys, sort=False).ngroup())))
    for keys in (["user", "resource"], ["resource"], ["user"])
)
print(dict(sizes), (by_post @ by_post.T).shape, by_resource.shape, by_user.shape)
