from core.measures.catalogue.measure import Measure

ROWS: tuple[Measure, ...] = ()
