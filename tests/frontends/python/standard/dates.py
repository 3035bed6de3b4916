import datetime
import time
from datetime import date, timedelta

assert date(2024, 2, 28) + timedelta(days=2) == date.fromisoformat("2024-03-01")
assert (date(2024, 3, 1).weekday(), date(2024, 3, 1).strftime("%d %b %y")) == (4, "01 Mar 24")
assert (str(timedelta(seconds=3725)), timedelta(minutes=1.5).total_seconds()) == ("1:02:05", 90.0)
moment = datetime.datetime(2024, 3, 1, 9, 5, tzinfo=datetime.UTC)
assert (moment.isoformat(), f"{moment:%H%M}", moment.timestamp()) == ("2024-03-01T09:05:00+00:00", "0905", 1709283900)

start, began = datetime.datetime.now(), time.time()
assert len("runs/" + start.strftime("%Y%m%d-%H%M%S")) == 20
assert isinstance(start, datetime.datetime)
assert 1 <= start.month <= 12
print(f"{start:%F}", str(datetime.datetime.now() - start).split(".")[0], date.today().isoformat())
print(start + timedelta(seconds=time.time() - began) * 3, (datetime.datetime.now() - start).total_seconds() / 60)
try:
    start - moment
    raise AssertionError
except TypeError:
    pass
