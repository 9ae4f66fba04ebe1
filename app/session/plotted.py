"""What the plots show of the run on show, kept from frame to frame for as long as it holds."""

from collections.abc import Sequence
from typing import NamedTuple

from kinelab.app.frames.run import Run
from kinelab.app.live.forecast import Forecast
from kinelab.app.live.tasks import Tasks
from kinelab.app.plotting.activity import active_span, framed
from kinelab.app.plotting.compared import PinnedRun
from kinelab.app.plotting.figures import drawable, usual_plots
from kinelab.app.plotting.sources import Ahead, Comparison, Source, Titled, titled_channels
from kinelab.app.session.odds import Odds
from kinelab.app.session.settings import Settings
from kinelab.app.session.tab import Before, Tab
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.study import USUAL_DURATION, Plot, Span

BEFORE = "Before the edit"
_LAG = 50  # ticks by which a playing run may get ahead of its plotted history
_REFIT = 25  # ticks between looks at where something happens; each new forecast is also one


class Showing(NamedTuple):
    tab: Tab
    run: Run
    name: str
    pins: Sequence[PinnedRun]
    forecast: Forecast | None
    tick: float
    playing: bool


class Plotted:
    def __init__(self, tasks: Tasks) -> None:
        self.odds = Odds(tasks)
        self.comparison = Comparison({}, ())
        self.plots: tuple[Plot, ...] = ()
        self.fit: Span = (0.0, USUAL_DURATION)  # where something happens
        self.scrolls = False
        self.held = False  # a slider is being dragged, during which the time axis and the loop stand still
        self._channels: dict[str, Titled] = {}
        self._lasting = False
        self._keys: dict[str, object] = {}

    def update(self, showing: Showing, settings: Settings) -> None:
        tab, run, name, pins, forecast, tick, playing = showing
        study, live = tab.draft.study, not tab.from_start
        if self._changed("channels", (_Same(run.recording.columns), _Same(tab.view))):
            self._channels = titled_channels(run.cursor, tab.view)
        remembered, offered = settings.plots.get(run.scenario.scene), tab.view.usual_plots(run.cursor.values)
        if self._changed("plots", (self._channels, study.plots, remembered, _Same(tab), offered)):
            usual = study.plots is None or (study.plots and not drawable(study.plots, self._channels))
            self.plots = tab.plots = (
                usual_plots(tab.view, run.cursor.values, remembered, self._channels)
                if usual
                else drawable(study.plots or (), self._channels)
            )
        runs = [(_Same(r.recording.columns), _Same(r.scenario.edits)) for r in (run, *(p.run for p in pins))]
        others = [(pinned.name, pinned.pin.colour, pinned.run.recording.ticks) for pinned in pins]
        extent = forecast if live else (min(run.recording.ticks, _end(tab, tick) + 1), _end(tab, tick))
        shown = (runs, others, name, extent, _Same(study.overlays), self._channels)
        ahead = settings.horizon * settings.forecast * TICKS_PER_SECOND
        self.odds.update(tab, run.scenario, self.plots, int(tick + ahead))
        banded = _Same(self.odds.shown), self.odds.is_current
        # While it plays, the run only goes on along its forecast, and the plots draw that bit themselves.
        lags = playing and forecast and forecast.reach > _LAG and not any(p.against for p in self.plots)
        step = _LAG if lags else 1
        if self._changed("comparison", (shown, _Same(tab.before), live and (tick // step, step), banded)):
            sources = self._reused(_sources(showing, step - 1))
            self.comparison = Comparison(self._channels, sources, study.overlays, self.odds.band)
        now, end, past = tick / TICKS_PER_SECOND, self.comparison.sources[0].end, settings.plot_seconds * live
        plotted = [(plot.channels, plot.against) for plot in self.plots]
        if not self.held and self._changed(
            "fit", (shown, plotted, past, live and not forecast and tick // _REFIT)
        ):
            active = active_span(self.comparison, self.plots, now, past)
            self.fit = framed(active, end if live else tab.duration)
            self._lasting = active is None or active[1] > end - 0.05 * (end - self.fit[0])
        self.scrolls = live and self._lasting and not study.time_range
        if live and self._lasting:  # no end is in sight, so the plots scroll
            start = max(now - past, 0.0) if past else 0.0
            self.fit = start, max(now + settings.horizon * settings.forecast, start + (past or 10.0))

    def _reused(self, sources: list[Source]) -> list[Source]:
        """A pin keeps what has been worked out for it."""

        def key(source: Source) -> object:
            return source.name, source.colour, id(source.history.envelope), source.history.ticks

        old = {key(source): source for source in self.comparison.sources if source.role == "pin"}
        return [old.get(key(source), source) for source in sources]

    def _changed(self, name: str, key: object) -> bool:
        changed, self._keys[name] = self._keys.get(name) != key, key
        return changed


class _Same:
    """Equal only for the very same object, however large it is."""

    def __init__(self, thing: object) -> None:
        self._thing = thing

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other._thing is self._thing


def _end(tab: Tab, tick: float) -> int:
    """The last tick of a run that is edited from the start."""
    loop = tab.draft.study.loop or (0.0, 0.0)
    return max(round(max(tab.duration, loop[1]) * TICKS_PER_SECOND), int(tick))


def _sources(showing: Showing, spare: int) -> list[Source]:
    """They reach `spare` ticks past the horizon."""
    tab, run, name, pins, forecast, tick, _ = showing
    if tab.from_start:
        last = _end(tab, tick)
        sources = [Source(name, "present", run.recording.until(last))]
    else:
        last = forecast.last(tick + spare) if forecast else int(tick)
        ahead = _ahead(forecast, tick + spare)
        sources = [Source(name, "present", run.recording.until(int(tick)), ahead=ahead)]
    sources += [Source(pin.name, "pin", pin.run.recording.until(last), pin.colour) for pin in pins]
    return sources + ([_before(tab.before, last)] if tab.before else [])


def _before(before: Before, last: int) -> Source:
    recording = before.run.recording.until(last)
    return Source(BEFORE, "before", recording, ahead=_ahead(before.forecast, before.run.cursor.tick))


def _ahead(forecast: Forecast | None, tick: float) -> Ahead | None:
    if forecast is None:
        return None
    rows = forecast.rows[:, : max(forecast.last(tick) + 1 - forecast.first, 0)]
    return Ahead(forecast.columns, rows, forecast.first)
