import re

from tests.folders import read_json
from worldatlas.site_builder.publish.render import cards, home_pair
from worldatlas.site_builder.publish.templating import Templates
from worldatlas.site_builder.resources import MANIFEST
from worldatlas.site_builder.results.spec import read_spec


def test_a_pair_starts_after_the_conditioning_frames_on_the_home_page_as_on_its_card(small):
    site, media = Templates(read_spec(small / "site"), "en"), {path.name for path in small.glob("site/assets/media/*")}
    example = read_json(small / "site" / MANIFEST)["examples"][0]
    example["high"]["facts"] |= {"frames": 24, "given_frames": 8}
    card = cards(site, site.spec.column(example["metric"]), [example], media)
    for html in (card, home_pair(site, [example], media)):
        assert re.findall(r'data-start="(.*?)"', html) == ["0.25", "0"]
