"""The numbers that steer the engines and cut a job into tasks. None of them changes which solutions there are.

Read each as an attribute, `tuning.TASK_WORK`, so that a test that patches it here reaches every reader.

Many decide which engine is chosen or where tasks are cut. A change to those alters the plans of stored runs, which
can then not be resumed. tests/test_pins.py shows whether it did.

*Work* is the unit of effort. One unit is a node of the `search` engine, and a core does about 30 million a second.
"""

# Cutting a job into tasks
TASK_WORK = 10_000_000  # what a task should take: a third of a second
TASK_VALUES = 5_000_000  # solutions times pieces that a task should list, which bounds its memory
TARGET_SETUP_WORK = 2_000  # what setting up one target's search costs
HOPELESS_WORK = 1e13  # days; nobody goes through all of that
MOST_TASKS = 50_000  # of a job, since each has a fixed cost
MOST_TASKS_PER_TARGET = 1024  # unless the target's rows need more
MOST_TASKS_PER_WORKER = 32  # of one term of a count; enough to even out their sizes
MOST_TARGETS_TO_SPLIT = 64  # more targets keep the cores busy without being split
MOST_PREFIXES = 200_000  # a split goes no deeper once it has so many, since the plan holds them all

# Cutting a count that is stored
LONGEST_TASK_WORK = 1_800_000_000  # a minute
MOST_COUNT_TASKS = 1 << 40  # two million years; only past these is a task longer
MOST_PARTS_WITH_LIMIT = 1 << 16  # since each task that the limit makes needless still gets a receipt
DEAL_WAYS = 32  # into how many parts one level's prefixes are dealt; a power of two
DEAL_PREFIXES = 128  # for each of those parts, which evens out their very different sizes

# Running a search
SLICE_WORK = 500_000  # between two returns from a kernel, which is when a search can be cancelled
BATCH_VALUES = 1 << 21  # the most solutions times pieces in one batch, which bounds its memory
ROWS_AT_ONCE = 1 << 18  # the columns of so many rows are still in the cache when they are written
FETCH_BY_COUNTING_FROM = 1000  # earlier solutions are listed sooner than counts lead to one of them

# The trial: a short plain search that comes before any sample
TRIAL_NODES_PER_LEVEL = 160  # of the tree; fewer than a sample would visit, and 0 for no trial
TRIAL_SOLUTIONS = 4096  # a search with more is not small

# Sampling a tree
WIDE_SAMPLE_NODES = 100_000  # about ten times the nodes of one level of a wide sample
SAMPLE_WORK_PER_LEVEL = 15_000  # what estimating the searches costs
VAST_NODES = 1e30  # past these a plan needs no better figure
DEEP_TREE = 256  # levels; each is reached from the root again, so a deeper tree gets a narrower sample
VERY_DEEP_TREE = 1024  # levels; past these, going level by level takes seconds

# Choosing an engine
QUICK_JOB_WORK = 5_000_000  # below this, a better engine would save less than finding it costs
RIVAL_MARGIN = 1.25  # how much better a later search must look, since the estimates are rough
RACE_TURNS = 600  # after so many with no winner, a hopeless job keeps the engine that was chosen
SETUP_WORK_PER_ENTRY = 10  # what setting up `fewest` costs, for each entry of the problem's matrix

# Looking for a proof that a target has no solution
PROOF_FIRST_WORK = 30_000_000  # beside a search this long, looking for a proof beforehand costs little
WORK_BEFORE_PROOF = 5_000_000  # of a search that has found nothing; a few times what looking costs
TURNS_BEFORE_PROOF = 6  # the same for a race

# The `sat` engine. A change to these may change which solution `solve` gives after a long race.
TURNS_BEFORE_SAT = 48  # of the searches alone, after the look for a proof; most of a second
SAT_TURN_CONFLICTS = 2000
SAT_TURNS_BETWEEN = 60  # of the searches for each turn of the solver, at most
SAT_ENTRIES_PER_TURN = 1000  # of the problem's matrix, for which the searches get one more turn
SAT_MOST_ENTRIES = 500_000  # with more, the solver would take a gigabyte, and stays out of the race
SAT_PAIRWISE_LITERALS = 32  # at most one of more takes a counter
SAT_COUNTER_VARIABLES = 100_000  # a larger counter gives way to adders
SAT_BEFORE_LISTING_WORK = 300_000_000  # beside a listing this long, a race for its first solution costs little

# The memo
MEMO_FIRST_BYTES = 1 << 23  # most searches never need a larger table
MEMO_LEAST_BYTES = 1 << 16  # if the system refuses even these, memory has run out
MEMO_GROWTH = 6  # large, since each new table starts empty

# The `search` engine
QUICK_SEARCH_NODES = 10_000_000  # a search this small needs no memo
STATE_WORK = 10  # for each state that `frontier_cost` guesses
FEW_CHOICES = 16  # of the pieces that are left; with fewer, the same states come up often
MEMO_GAIN = 8  # how many times quicker the memo then makes a search, at least
MEMO_PIECES = 4  # a state with room for no more pieces is searched again sooner than it is looked up
FLOOD_FRACTION = 0.6  # with less of the board empty, a flood fill costs more than it saves; `pieces` always floods

# The `search` engine for tiles
QUICK_TILE_SEARCH_NODES = 40_000_000  # below this, a better order of cells would save less than finding it costs
TILE_BATCH = 400  # states that the kernel takes at once at each depth, so that it need not branch on each

# The `fewest` engine
FIRST_ARENA_WORDS = 1 << 20  # of its stack, since few searches go as deep as they might
MOST_ARENA_WORDS = 1 << 27  # a search that needs more is refused
FEWEST_LEVELS_PER_TRIAL_NODE = 16  # a deep tree's trial gets its depth squared over this, in nodes
FEWEST_MEMO_FROM = 6  # the usual work below a state, from which a look in the memo pays
FEWEST_CONDENSE_FROM = 8  # the same for making a smaller matrix
FEWEST_TRY_AT_ONCE = 100_000  # moves times the matrix's size; past this, a move is tested only when its turn comes

# The sweep
SWEEP_SLICE_STATES = 2_000_000  # between two returns from a kernel, which is when a sweep can be cancelled
SWEEP_STATES_PER_THREAD = 20_000  # fewer are not worth a thread
SWEEP_SHARED_STATES = 3_000_000  # a lone target that may have no more usually has far fewer, and gets one thread
SWEEP_MOST_THREADS = 16  # each thread reads all that the others send, so more gain little
SWEEP_NODES_PER_STATE = 8  # what a state costs, in nodes of the search
SWEEP_SERIAL_STATES = 4_000_000  # past these, one target is better off with all cores than with the sweep's one
SWEEP_UNCACHED_FACTOR = 4  # how much dearer a state is then, as no cache holds them
SWEEP_FITTING_STATES = 16_000_000  # past these, one graph would not fit in the default memory
SWEEP_SPLIT_FACTOR = 100  # how much dearer a state is then
SWEEP_TASKS = 64  # few, since they have little to search unless the sweep turns out not to fit
SWEEP_WRITERS = 20  # tasks that a run with many rows has at least: work for 16 cores, at 4 ms of overhead each
SWEEP_TASK_VALUES = 400_000  # solutions times pieces that make such a task worth its files
SWEEP_GROUPED_VALUES = 1 << 26  # the most solutions times pieces that a run lists beforehand, for all its tasks
SWEEP_SORTED_VALUES = 1 << 24  # the most solutions times pieces that are listed at once, to be sorted by target
SWEEP_EDGES_PER_STATE = 6  # that the budget of memory leaves room for
SWEEP_FIRST_ROWS = 3 << 16  # of the tables that list the states, so that a small sweep reserves little
DIAGRAM_EDGES_PER_EDGE = 4  # a first guess, for each edge of the graph and each set of pieces
HISTOGRAM_BINS_PER_NODE = 4  # a first guess, when the diagram's paths are counted by target

# The sweep for terrain
FEW_BOARDS = 20  # are searched sooner than the tilings are indexed
TERRAIN_TASK_CELLS = 1 << 23  # of all the boards in one task, which bounds its memory
TERRAIN_SLICE_WORDS = 1 << 26  # boards times words of tilings between two returns from the kernel
TILING_INDEX_NODES = 2e9  # a longer search for all tilings is not begun
TILING_INDEX_BYTES = 1 << 24  # the index takes shorter chunks of cells to stay within these

# The `frontier` engine, whose effort is measured in moves
FRONTIER_MOVE_WORK = 1.0  # what a move costs
FRONTIER_TARGET_WORK = 150_000  # what the tables and the probes of a target cost
FRONTIER_FROM_WORK = 30_000_000  # against a quicker search, probes would cost more than they save on the whole
FRONTIER_TILE_CHOICES = 1 << 28  # with more sets of used tiles, few beginnings meet and no level fits in memory
FRONTIER_DENSE_NODES = 20  # for each solution of the trial; with no more, the trial is full of solutions
FRONTIER_DEEP_SEARCH = 48  # placements of a typical solution
FRONTIER_LEAST_MERGING = 1.005  # arrivals for each state; with fewer, a pass is just a search that needs much memory
FRONTIER_ORDERS = 3  # that may get a probe
FRONTIER_WIDTH_MARGIN = 1.3  # how much wider than the narrowest an order's frontier may be
FRONTIER_GREEDY_ITEMS = 5000  # a problem with more keeps the order in which it names them
FRONTIER_NEAR_ENTRIES = 12  # of a placement, which count as neighbours in a greedy order
FRONTIER_HOLE_AREA = 3  # smaller pieces leave too few holes to look for; this must be at least 2
FRONTIER_PROBE_MOVES = 30_000
FRONTIER_PROBE_GAIN = 8  # a count that is not so many times dearer than a probe tries no further order
FRONTIER_SECOND_PROBE = 0.015  # of the best forecast: how far a close rival is followed before the real pass
FRONTIER_FORECAST_MOVES = 20_000_000  # the most between two forecasts
FRONTIER_TRUSTED_FRACTION = 0.05  # of a pass, from which the progress line believes the forecast
FRONTIER_WAITING_LEVELS = 3  # the arrivals that wait are about as many as the moves of so many levels
FRONTIER_MEMORY_DOUBT = 100  # an order that is forecast to need so many times the memory is not begun
FRONTIER_SMALL_BYTES = 1 << 23  # for a probe; most passes never need more
FRONTIER_MOVES_PER_THREAD = 10_000  # of the busiest level; fewer are not worth a thread
FRONTIER_SHARD_MOVES = 30_000  # so many arrivals are merged within the cache
FRONTIER_SHARD_BYTES = 1 << 18  # of memory for each shard and thread, so that half-empty chunks waste little
FRONTIER_CHUNK_WORDS = 1024  # long enough for the processor to fetch ahead
FRONTIER_FIRST_ROWS = 1 << 13  # that one shard may have, before its tables grow
FRONTIER_BATCH_MOVES = 4000  # that a block of states may have, unless one state has more
FRONTIER_SLICE_MOVES = 2_000_000  # between two returns from the kernel, which is when a pass can be cancelled

# Finding the targets that no set of a pool can solve
IMPOSSIBLE_STEP_WORK = 60_000_000  # of each of the three steps: two seconds
IMPOSSIBLE_TRIAL_WORK = 5_000  # of one target's search in the first step
IMPOSSIBLE_SEARCH_WORK = 2_000_000  # of one target's search in the last step
PROOF_WORK = 500_000  # what looking for a proof costs

# Finding the best score
BEST_FIRST_WORK = 400_000  # of branch and bound, in its first turn
BEST_RESTART_WORK = 10_000  # what it costs to begin again after a better solution
BEAM_FIRST_WIDTH = 256
BEAM_ORDERS = 2  # that get a beam of each width
BEAM_SHARD_STATES = 4096
