"""
Lets a family of commands, such as glColor3ub to glColor4dv, share one C function. A command's values are its last
parameters, or what its last parameter points to; the digit in its name counts them. A row's call may use any
parameter by its name, and these:

{arguments}  every parameter; one of type GLfixed arrives as a float
{leading}    the parameters before the values
{size}       the number of values: the digit in the name, or 1; for a matrix, its rows
{columns}    a matrix's columns, or 1
{type}       the values' type, such as GL_UNSIGNED_BYTE
{values}     a pointer to the values, in their own type
{floats}     a pointer to four floats: the values converted, then the rest of (0, 0, 0, 1)
{ints}       likewise, as four GLints
{vector}     true if the command takes a pointer
"""
import re

from registry import Parameter, Signature

TYPE_ENUMS = {
    "GLbyte": "GL_BYTE", "GLubyte": "GL_UNSIGNED_BYTE", "GLshort": "GL_SHORT", "GLushort": "GL_UNSIGNED_SHORT",
    "GLint": "GL_INT", "GLuint": "GL_UNSIGNED_INT", "GLfloat": "GL_FLOAT", "GLdouble": "GL_DOUBLE",
    "GLfixed": "GL_FIXED", "GLboolean": "GL_BOOL", "GLint64": "GL_INT64_ARB", "GLuint64": "GL_UNSIGNED_INT64_ARB",
    "GLuint64EXT": "GL_UNSIGNED_INT64_ARB", "GLenum": "GL_UNSIGNED_INT",
}
INTEGER_BITS = {"GLbyte": 8, "GLubyte": 8, "GLshort": 16, "GLushort": 16, "GLint": 32, "GLuint": 32}
FIXED_TYPES = ("GLfixed", "GLclampx")
SHAPE = re.compile(r"(Matrix)?([1-4])(?:x([2-4]))?(N?)(?:u?(?:b|s|i|i64)|f|d|x)v?[A-Z]*$")


def to_float(value: str, c_type: str, normalized: bool) -> str:
    if c_type in FIXED_TYPES:
        return f"gl_fixed_to_float({value})"
    if normalized and c_type in INTEGER_BITS:
        return f"gl_{'unorm' if c_type.startswith('GLu') else 'snorm'}_to_float({value}, {INTEGER_BITS[c_type]})"
    return value


def plain_argument(parameter: Parameter) -> str:
    return parameter.name if parameter.is_pointer else to_float(parameter.name, parameter.base_type, False)


def four_values(c_type: str, values: list[str]) -> str:
    return f"(const {c_type}[4]){{{', '.join(values + ['0', '0', '0', '1'][len(values):])}}}"


def value_placeholders(command: Signature, normalized: bool) -> dict[str, str]:
    shape = SHAPE.search(command.name)
    matrix, digit, rows, normalizes = shape.groups() if shape else ("", "1", "", "")
    size = int(rows or digit)
    last = command.parameters[-1]
    if last.is_pointer:
        leading = command.parameters[:-1]
        values = [f"{last.name}[{index}]" for index in range(size)]
    else:
        leading = command.parameters[:-size]
        values = [parameter.name for parameter in command.parameters[-size:]]
    floats = [to_float(value, last.base_type, normalized or bool(normalizes)) for value in values]
    return {
        "leading": ", ".join(parameter.name for parameter in leading),
        "size": str(size),
        "columns": digit if matrix else "1",
        "type": TYPE_ENUMS.get(last.base_type, "GL_NONE"),
        "values": last.name if last.is_pointer else f"(const {last.base_type}[]){{{', '.join(values)}}}",
        "floats": four_values("GLfloat", floats),
        "ints": four_values("GLint", values),
        "vector": "true" if last.is_pointer else "false",
    }


def expand_call(template: str, command: Signature, normalized: bool) -> str:
    placeholders = value_placeholders(command, normalized) if command.parameters else {}
    placeholders["arguments"] = ", ".join(map(plain_argument, command.parameters))
    return re.sub(r"\{(\w+)\}", lambda match: placeholders.get(match[1], match[0]), template)
