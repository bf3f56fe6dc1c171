"""The OpenAPI document, and a page drawn from it."""

import json
from functools import cache
from operator import itemgetter
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render


@cache
def openapi() -> dict[str, Any]:
    from drf_spectacular.generators import SchemaGenerator

    return SchemaGenerator().get_schema(public=True)


@login_not_required
def document(request: HttpRequest) -> HttpResponse:
    return JsonResponse(openapi())


@login_not_required
def page(request: HttpRequest) -> HttpResponse:
    calls = [
        {
            "method": method.upper(),
            "path": path.removeprefix("/api/v1"),
            "topic": operation["tags"][0].replace("-", " "),
            "description": operation.get("description", ""),
            "roles": operation["x-roles"],
            "query": [
                one["name"] for one in operation.get("parameters", []) if one["in"] == "query"
            ],
            "body": _sketch(operation.get("requestBody", {})),
            "replies": {
                status: _sketch(reply)
                for status, reply in operation["responses"].items()
                if status != "4XX"
            },
        }
        for path, operations in openapi()["paths"].items()
        for method, operation in operations.items()
    ]
    return render(request, "reference.html", {"calls": sorted(calls, key=itemgetter("topic"))})


def _sketch(message: dict[str, Any]) -> str:
    for media_type, content in message.get("content", {}).items():
        if media_type in ("application/json", "multipart/form-data"):
            return json.dumps(_shape(content["schema"]), indent=2)
    return ", ".join(message.get("content", {}))


def _shape(schema: dict[str, Any]) -> Any:
    """The JSON that the schema describes, with a type's name in place of each value."""
    if "$ref" in schema:
        return _shape(openapi()["components"]["schemas"][schema["$ref"].rpartition("/")[2]])
    if alternatives := schema.get("allOf") or schema.get("oneOf"):
        return _shape(alternatives[0])
    if "properties" in schema:
        return {name: _shape(field) for name, field in schema["properties"].items()}
    if "items" in schema:
        return [_shape(schema["items"])]
    if "enum" in schema:
        return " | ".join(map(str, schema["enum"]))
    return schema.get("format") or schema.get("type", "any")
