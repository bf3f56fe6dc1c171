from django.http import HttpResponse
from django.utils.http import content_disposition_header


def svg_response(svg: bytes | str, filename: str) -> HttpResponse:
    """A chart for an `<img>`. A link to it with the `download` attribute saves it by this name."""
    headers = {
        "Content-Disposition": content_disposition_header(as_attachment=False, filename=filename),
        # Its colours are inline styles, which the site's own policy forbids.
        "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox",
    }
    return HttpResponse(svg, "image/svg+xml", headers=headers)
