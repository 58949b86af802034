"""The OpenAPI document, made from the routes and their types."""

import inspect
import re
from collections.abc import Sequence
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

import msgspec

from server.http.call import COOKIE
from server.http.problems import ProblemDetails
from server.http.routes import Route
from server.languages import LANGUAGES

Json = dict[str, Any]

_LANGUAGE = {
    "name": "lang",
    "in": "query",
    "description": "The language of the reply. It wins over Accept-Language.",
    "schema": {"type": "string", "examples": list(LANGUAGES)},
}


def openapi_document(routes: Sequence[Route]) -> Json:
    used = (
        shape for route in routes for shape in (route.body, route.query, route.reply) if shape is not None
    )
    shapes = list(dict.fromkeys([ProblemDetails, *used]))
    references, components = msgspec.json.schema_components(
        shapes, ref_template="#/components/schemas/{name}"
    )
    schemas = dict(zip(shapes, references, strict=True))
    paths: dict[str, Json] = {}
    for route in routes:
        paths.setdefault(route.path, {})[route.method.lower()] = _operation(route, schemas, components)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Relato", "version": version("relato")},
        "paths": paths,
        "security": [{"token": []}, {"cookie": []}],
        "components": {
            "schemas": components,
            "securitySchemes": {
                "token": {"type": "http", "scheme": "bearer"},
                "cookie": {"type": "apiKey", "in": "cookie", "name": COOKIE},
            },
        },
    }


def _operation(route: Route, schemas: dict[Any, Json], components: Json) -> Json:
    summary, _gap, description = (inspect.getdoc(route.handler) or "").partition("\n\n")
    status = 101 if route.socket else route.status
    success: Json = {"description": HTTPStatus(status).phrase}
    if route.produces:
        success["content"] = {media_type: {} for media_type in route.produces}
    elif route.reply is not None:
        success["content"] = {"application/json": {"schema": schemas[route.reply]}}
    problem = {"application/problem+json": {"schema": schemas[ProblemDetails]}}
    operation: Json = {
        "operationId": route.handler.__name__,
        "tags": [route.topic],
        "summary": summary,
        "parameters": [*_parameters(route, schemas, components), _LANGUAGE],
        "responses": {str(status): success, "default": {"description": "A problem", "content": problem}},
    }
    if description:
        operation["description"] = description
    if route.public:
        operation["security"] = []
    if route.body is not None:
        content = {"application/json": {"schema": schemas[route.body]}}
        operation["requestBody"] = {"required": True, "content": content}
    elif route.consumes:
        operation["requestBody"] = {
            "required": True,
            "content": {route.consumes: {"schema": {"type": "string"}}},
        }
    return operation


def _parameters(route: Route, schemas: dict[Any, Json], components: Json) -> list[Json]:
    parameters: list[Json] = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
        for name in re.findall(r"{(\w+)}", route.path)
    ]
    if route.query is not None:
        query = components[schemas[route.query]["$ref"].rpartition("/")[2]]
        parameters += [
            {"name": name, "in": "query", "required": name in query["required"], "schema": schema}
            for name, schema in query["properties"].items()
        ]
    return parameters
