"""Pictures of a word network. Each is a matplotlib figure that shows in a notebook and has `save(path)`.

They take the result of `analyze_network`, or else anything that it takes.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from textmine.network.analysis import Network
from textmine.network.folder import write_folder
from textmine.network.measures import Measures, measures_of
from textmine.options.network import NetworkOptions
from textmine.plots.canvas import Picture
from textmine.plots.network import draw_neighbourhood, draw_network
from textmine.plots.profiles import draw_dendrogram, draw_map


def plot_network(source: Any, *, labels: int | None = None, title: str | None = None) -> Picture:
    """The leading words of each cluster and their strongest links, coloured by cluster."""
    return _draw(draw_network, source, labels, title, usual=120)


def plot_neighbourhood(source: Any, word: str, *, labels: int | None = None, title: str | None = None) -> Picture:
    """One word amid its strongest associations."""
    return _draw(partial(draw_neighbourhood, word=word), source, labels, title, usual=30)


def plot_map(source: Any, *, labels: int | None = None, title: str | None = None) -> Picture:
    """The words in the first two dimensions of the SVD of their profiles."""
    return _draw(draw_map, source, labels, title, usual=110)


def plot_dendrogram(source: Any, *, labels: int | None = None, title: str | None = None) -> Picture:
    """Ward's hierarchy, down to about `labels` branches."""
    return _draw(draw_dendrogram, source, labels, title, usual=40)


def _draw(
    draw: Callable[[Measures, int, str | None], Picture], source: Any, labels: int | None, title: str | None, usual: int
) -> Picture:
    options = NetworkOptions.parse({"labels": labels})
    measures = source.measures if isinstance(source, Network) else measures_of(source, options)
    with threadpool_limits(1, "blas"):
        return draw(measures, options.labels or measures.options.labels or usual, title)


def _plots(network: Network) -> dict[str, Callable[[], Picture]]:
    """By name. Unless a word was asked for, the neighbourhood is that of the commonest."""
    plots = {"network": plot_network, "map": plot_map, "dendrogram": plot_dendrogram}
    bound: dict[str, Callable[[], Picture]] = {name: partial(plot, network) for name, plot in plots.items()}
    if len(network):
        bound["neighbourhood"] = partial(plot_neighbourhood, network, network.options.for_ or network.words["word"][0])
    return bound


def _wanted_plots(network: Network) -> dict[str, Callable[[], Picture]]:
    """The map and the dendrogram come only with the measures that they show."""
    needs, options = {"map": "relevance", "dendrogram": "ward"}, network.options
    skipped = {name for name, part in needs.items() if part not in options.parts and name != options.picture}
    return {name: plot for name, plot in _plots(network).items() if name not in skipped}


def pictures_of(network: Network) -> dict[str, str]:
    """Whole SVG documents, by title."""
    titles = {"network": "Word network", "map": "SVD map", "dendrogram": "Dendrogram", "neighbourhood": "Neighbourhood"}
    return {titles[name]: plot().render("svg").decode() for name, plot in _wanted_plots(network).items()}


def save_network(network: Network, output: str | Path) -> None:
    """Write what the name asks for: the picture that the options choose, GraphML, or a folder with everything."""
    output, options = Path(output), network.options
    if output.suffix.lower() in (".png", ".svg", ".pdf"):
        _plots(network)[options.picture or ("neighbourhood" if options.for_ else "network")]().save(output)
    elif output.suffix and not output.is_dir():
        network.save(output)
    else:
        pictures = {f"{name}.png": partial(_save, plot) for name, plot in _wanted_plots(network).items()}
        write_folder(output, {**network.writers(), **pictures})


def _save(plot: Callable[[], Picture], path: Path) -> None:
    path.write_bytes(plot().render("png"))
