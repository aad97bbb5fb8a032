"""Prints said against happened, and each target with its figure."""

import math
import statistics
from dataclasses import dataclass, replace

from forecasts import GOAL_S, READ_AFTER_S, Forecast, least_need
from gateways import Course
from reading import Row
from watch import Aim, Sighting


@dataclass(frozen=True)
class Target:
    aim: str
    figure: str
    is_met: bool


def seconds(value: float | None) -> str:
    return "-" if value is None else f"{value:.0f} s"


def print_table(title: str, header: list[str], rows: list[list[str]]) -> None:
    if not rows:
        return
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    print(f"\n{title}")
    for row in [header, *rows]:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def count(aim: str, results: list[bool], share: float = 1) -> list[Target]:
    """No target if nothing of the kind was staged."""
    figure = f"{sum(results)} of {len(results)}"
    return [Target(aim, figure, sum(results) >= share * len(results))] if results else []


def error(forecast: Forecast) -> float:
    """Signed, as a share of the truth. To give no time is infinitely wrong."""
    said, truth = forecast.said.get("clears_in_s"), forecast.cleared_in_s
    return math.inf if said is None or truth is None else said / truth - 1


def range_holds(forecast: Forecast) -> bool:
    low, high = forecast.said.get("clears_in_low_s"), forecast.said.get("clears_in_high_s")
    return None not in (low, high, forecast.cleared_in_s) and low <= forecast.cleared_in_s <= high


def limit_is_right(forecast: Forecast) -> bool:
    return forecast.said.get("limit") == forecast.fleet.limit


def opening_cells(forecast: Forecast) -> list[str]:
    limit = str(forecast.said.get("limit"))
    if not limit_is_right(forecast):
        limit += f", not {forecast.fleet.limit}"
    return [forecast.fleet.name, str(forecast.seed), limit, str(forecast.said.get("outlook"))]


def drain_row(forecast: Forecast) -> list[str]:
    said = forecast.said
    return [
        *opening_cells(forecast),
        seconds(said.get("clears_in_s")),
        f"{seconds(said.get('clears_in_low_s'))} to {seconds(said.get('clears_in_high_s'))}",
        seconds(forecast.cleared_in_s),
        f"{error(forecast):+.0%}" + ("" if range_holds(forecast) else ", out of range"),
        forecast.reading.leading_kind or "-",
    ]


def show_drains(drains: list[Forecast], heading: str) -> list[Target]:
    if not drains:
        return []
    print_table(
        f"{heading}Time to clear, read {READ_AFTER_S} s into the backlog",
        ["FLEET", "SEED", "LIMIT", "OUTLOOK", "SAID", "RANGE", "HAPPENED", "ERROR", "ALARM"],
        [drain_row(forecast) for forecast in drains],
    )
    errors = [abs(error(forecast)) for forecast in drains]
    median, worst = statistics.median(errors), max(errors)
    return [
        Target("median error of the time to clear under 10%", f"{median:.1%}", median < 0.1),
        Target("no error over 25%", f"{worst:.1%}", worst <= 0.25),
        *count("the range holds the truth 9 times in 10", [range_holds(f) for f in drains], 0.9),
        *count("a backlog within its goal raises nothing", [not f.reading.alarms for f in drains]),
    ]


def clears_in_time(forecast: Forecast) -> bool:
    return bool(forecast.remedy) and (forecast.cleared_in_s or math.inf) <= 1.25 * GOAL_S


def is_modest(forecast: Forecast) -> bool:
    enough = [n for n, took in forecast.with_less.items() if (took or math.inf) <= GOAL_S]
    return bool(forecast.remedy) and all(number >= least_need(forecast.remedy) for number in enough)


def remedy_text(remedy: Row) -> str:
    second = ", then {then_change} to {then_to}" if remedy.get("then_change") else ""
    return ("{change} {from} to {to}" + second).format_map(remedy)


def remedy_row(forecast: Forecast) -> list[str]:
    remedy = forecast.remedy
    return [
        *opening_cells(forecast),
        remedy_text(remedy) if remedy else "none",
        seconds(remedy and remedy["clears_in_s"]),
        seconds(forecast.cleared_in_s),
        ", ".join(f"{n}: {seconds(took)}" for n, took in sorted(forecast.with_less.items())),
    ]


def show_remedies(followed: list[Forecast], heading: str) -> list[Target]:
    print_table(
        f"{heading}Remedies for a goal of {GOAL_S} s, followed once, and the same fleet given less",
        ["FLEET", "SEED", "LIMIT", "OUTLOOK", "REMEDY", "SAID", "HAPPENED", "WITH LESS"],
        [remedy_row(forecast) for forecast in followed],
    )
    return [
        *count("a remedy clears within 1.25 of the goal", [clears_in_time(f) for f in followed]),
        *count("it asks at most a worker or a quarter too much", [is_modest(f) for f in followed]),
    ]


def show_forecasts(forecasts: list[Forecast], heading: str = "") -> list[Target]:
    targets = [
        *count("the limit is named rightly", [limit_is_right(f) for f in forecasts]),
        *show_drains([f for f in forecasts if not f.fleet.needs_remedy], heading),
        *show_remedies([f for f in forecasts if f.fleet.needs_remedy], heading),
    ]
    return [replace(target, aim=heading + target.aim) for target in targets]


def sighting_row(sighting: Sighting) -> list[str]:
    return [
        sighting.ledger,
        " or ".join(filter(None, sighting.kinds)) or sighting.aim.name.lower(),
        seconds(sighting.after_s),
        "yes" if sighting.is_met else "NO",
        ", ".join(f"{at:.0f} s {kind or 'quiet'}" for at, kind in sighting.story),
    ]


def show_sightings(sightings: list[Sighting]) -> list[Target]:
    print_table(
        "Incidents, timed from when they show in the ledger",
        ["LEDGER", "EXPECTED", "AFTER", "MET", "THE FIRST LINE"],
        [sighting_row(sighting) for sighting in sightings],
    )
    met = {aim: [each.is_met for each in sightings if each.aim is aim] for aim in Aim}
    return [
        *count(f"the right kind leads within {Aim.ALARM.value} s", met[Aim.ALARM]),
        *count(f"an alarm ends within {Aim.RECOVERY.value} s", met[Aim.RECOVERY]),
        *count("a healthy fleet raises nothing", met[Aim.QUIET]),
    ]


def show_courses(courses: list[Course]) -> list[Target]:
    shares = [course.output_per_s / course.gateway.best_per_s for course in courses]
    rows = []
    for course, share in zip(courses, shares, strict=True):
        rows += [[course.gateway.name, seconds(at), action] for at, action in course.steps]
        ending = f"{course.output_per_s:.2f}/s finish, {share:.0%} of the best"
        rows.append([course.gateway.name, "end", ending])
    print_table("Gateways that thrash", ["FLEET", "AT", "THE LINE THAT WAS FOLLOWED"], rows)
    aim = "following each line ends within 20% of the best output"
    return count(aim, [share >= 0.8 for share in shares])


def machine_kept_up(delays: list[float]) -> Target:
    """If it did not, the fleets were not those that we meant to stage."""
    late_ms = 1000 * sorted(delays)[len(delays) * 95 // 100]
    return Target(
        "the machine kept up: timers' p95 delay under 20 ms", f"{late_ms:.0f} ms", late_ms < 20
    )


def show(
    forecasts: list[Forecast], sightings: list[Sighting], courses: list[Course], delays: list[float]
) -> bool:
    """Returns whether all targets are met."""
    targets = [
        *show_forecasts([f for f in forecasts if not f.fleet.is_held_out]),
        *show_forecasts([f for f in forecasts if f.fleet.is_held_out], "Held out: "),
        *show_sightings(sightings),
        *show_courses(courses),
    ]
    if not targets:
        raise SystemExit("no fleet or incident has such a name")
    targets.append(machine_kept_up(delays))
    print_table(
        "Targets",
        ["TARGET", "MEASURED", "MET"],
        [[target.aim, target.figure, "yes" if target.is_met else "NO"] for target in targets],
    )
    return all(target.is_met for target in targets)
