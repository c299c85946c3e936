"""The JSON Schema of the settings, from which editors complete the keys."""

import json

from research_lint.lint.config.settings import definitions
from research_lint.lint.core.convention import Registry


def settings_schema(registry: Registry) -> str:
    schema = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "$comment": "Generated: research-lint rule --schema > research-lint.schema.json",
        "title": "research-lint",
        "description": ".research-lint.toml, or the table [tool.research-lint] in pyproject.toml.",
        "type": "object",
        "additionalProperties": False,
        "properties": {
            setting.key: {"description": setting.description, **setting.schema}
            for setting in definitions(registry)
        },
    }
    return json.dumps(schema, indent=2) + "\n"
