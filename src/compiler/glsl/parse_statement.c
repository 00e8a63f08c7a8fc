/* Statements (GLSL 4.60, chapter 6). */
#include "compiler/glsl/check.h"
#include "compiler/glsl/parser.h"

static void parse_statement(glsl_compiler *c, glsl_statement_list *list);

glsl_statement *glsl_append_statement(glsl_compiler *c, glsl_statement_list *list, glsl_statement_kind kind,
                                      source_position position)
{
    glsl_statement *statement = ARENA_NEW(c->pool, glsl_statement);
    statement->kind = kind;
    statement->position = position;
    *(list->last ? &list->last->next : &list->first) = statement;
    list->last = statement;
    return statement;
}

/* Takes the keyword that begins the statement. */
static glsl_statement *begin_statement(glsl_compiler *c, glsl_statement_list *list, glsl_statement_kind kind)
{
    glsl_statement *statement = glsl_append_statement(c, list, kind, c->token.position);
    glsl_advance(c);
    return statement;
}

void glsl_parse_braces(glsl_compiler *c, glsl_statement_list *list)
{
    glsl_expect(c, '{');
    while (c->token.kind != '}') {
        if (c->token.kind == TOKEN_END)
            glsl_fail_expected(c, &c->token, "`}'");
        parse_statement(c, list);
    }
}

static void parse_in_this_scope(glsl_compiler *c, glsl_statement_list *list)
{
    if (c->token.kind != '{') {
        parse_statement(c, list);
        return;
    }
    glsl_parse_braces(c, list);
    glsl_advance(c);
}

static void parse_in_own_scope(glsl_compiler *c, glsl_statement_list *list)
{
    glsl_enter_scope(c);
    parse_in_this_scope(c, list);
    glsl_leave_scope(c);
}

static glsl_expression *parse_parenthesized(glsl_compiler *c)
{
    glsl_expect(c, '(');
    glsl_expression *expression = glsl_parse_expression(c);
    glsl_expect(c, ')');
    return expression;
}

/* A chain of `else if` is a loop here, so that its length costs no stack. */
static void parse_if(glsl_compiler *c, glsl_statement_list *list)
{
    do {
        glsl_statement *statement = begin_statement(c, list, STATEMENT_IF);
        statement->expression = glsl_check_condition(c, parse_parenthesized(c));
        parse_in_own_scope(c, &statement->body);
        if (!glsl_accept(c, TOKEN_ELSE))
            return;
        list = &statement->otherwise;
    } while (c->token.kind == TOKEN_IF);
    parse_in_own_scope(c, list);
}

static bool at_declaration(glsl_compiler *c)
{
    return c->token.kind == TOKEN_QUALIFIER || c->token.kind == TOKEN_PRECISION || glsl_at_type(c);
}

static void parse_simple_statement(glsl_compiler *c, glsl_statement_list *list)
{
    if (glsl_accept(c, ';'))
        return;
    /* Two names in a row can only be a declaration, whose type is unknown. */
    if (at_declaration(c) || (c->token.kind == TOKEN_IDENTIFIER && !glsl_token_name(&c->token)->symbol &&
                              glsl_peek(c)->kind == TOKEN_IDENTIFIER)) {
        glsl_parse_declaration(c, list);
        if (!c->pending_constructor)
            return;
    }
    glsl_statement *statement = glsl_append_statement(c, list, STATEMENT_EXPRESSION, c->token.position);
    statement->expression = glsl_parse_expression(c);
    glsl_expect(c, ';');
}

static void parse_loop_condition(glsl_compiler *c, glsl_statement *loop)
{
    glsl_expression *condition = at_declaration(c) ? glsl_parse_condition_declaration(c, &loop->declaration) : NULL;
    loop->expression = glsl_check_condition(c, condition ? condition : glsl_parse_expression(c));
}

static void parse_loop_body(glsl_compiler *c, glsl_statement *loop)
{
    glsl_statement *outer_loop = c->loop;
    glsl_statement *outer_breakable = c->breakable;
    c->loop = loop;
    c->breakable = loop;
    /* The body of `for` and `while` shares the scope of what their heads declare (GLSL 4.60, 6.3). */
    if (loop->kind == STATEMENT_LOOP)
        parse_in_this_scope(c, &loop->body);
    else
        parse_in_own_scope(c, &loop->body);
    c->loop = outer_loop;
    c->breakable = outer_breakable;
}

static void parse_for(glsl_compiler *c, glsl_statement_list *list)
{
    source_position position = c->token.position;
    glsl_advance(c);
    glsl_expect(c, '(');
    glsl_enter_scope(c);
    parse_simple_statement(c, list);
    glsl_statement *loop = glsl_append_statement(c, list, STATEMENT_LOOP, position);
    if (c->token.kind != ';')
        parse_loop_condition(c, loop);
    glsl_expect(c, ';');
    if (c->token.kind != ')')
        loop->step = glsl_parse_expression(c);
    glsl_expect(c, ')');
    parse_loop_body(c, loop);
    glsl_leave_scope(c);
}

static void parse_while(glsl_compiler *c, glsl_statement_list *list)
{
    glsl_statement *loop = begin_statement(c, list, STATEMENT_LOOP);
    glsl_expect(c, '(');
    glsl_enter_scope(c);
    parse_loop_condition(c, loop);
    glsl_expect(c, ')');
    parse_loop_body(c, loop);
    glsl_leave_scope(c);
}

static void parse_do(glsl_compiler *c, glsl_statement_list *list)
{
    glsl_statement *loop = begin_statement(c, list, STATEMENT_DO);
    parse_loop_body(c, loop);
    if (!glsl_accept(c, TOKEN_WHILE))
        glsl_fail_expected(c, &c->token, "`while'");
    loop->expression = glsl_check_condition(c, parse_parenthesized(c));
    glsl_expect(c, ';');
}

static void parse_label(glsl_compiler *c, glsl_statement *owner, hash_map *labels)
{
    static const char default_key[] = "default";
    bool is_default = c->token.kind == TOKEN_DEFAULT;
    glsl_statement *label = begin_statement(c, &owner->body, STATEMENT_CASE);
    map_entry *entry;
    if (is_default) {
        entry = map_find_or_add(labels, default_key, strlen(default_key));
    } else {
        glsl_expression *value = glsl_promote(c, glsl_parse_expression(c));
        glsl_constant_integer(c, value, "a case's label");
        if (value->type != owner->expression->type && !glsl_has(c, FEATURE_IMPLICIT_UNSIGNED))
            glsl_error(c, value->position, "the label is %s, but the switch is on %s", value->type->name,
                       owner->expression->type->name);
        label->expression = glsl_fold(c, value);
        entry = map_find_or_add(labels, label->expression->bits, sizeof(uint64_t));
    }
    if (entry->value)
        glsl_error(c, label->position, "the switch already has this label, on line %u",
                   ((const glsl_statement *)entry->value)->position.line);
    entry->value = label;
    glsl_expect(c, ':');
}

static void parse_switch(glsl_compiler *c, glsl_statement_list *list)
{
    glsl_statement *statement = begin_statement(c, list, STATEMENT_SWITCH);
    statement->expression = glsl_promote(c, parse_parenthesized(c));
    const shader_type *type = statement->expression->type;
    if (!glsl_is_index(type))
        glsl_error(c, statement->position, "a switch must be on an integer, and not on %s", type->name);

    glsl_statement *outer_breakable = c->breakable;
    c->breakable = statement;
    hash_map labels = {.pool = c->pool};
    bool is_after_label = false;
    glsl_expect(c, '{');
    glsl_enter_scope(c);
    while (c->token.kind != '}') {
        is_after_label = c->token.kind == TOKEN_CASE || c->token.kind == TOKEN_DEFAULT;
        if (is_after_label)
            parse_label(c, statement, &labels);
        else if (labels.count)
            parse_statement(c, &statement->body);
        else
            glsl_fail_expected(c, &c->token, "`case' or `default'");
    }
    if (is_after_label)
        glsl_error(c, c->token.position, "the last label of a switch needs a statement");
    glsl_leave_scope(c);
    glsl_advance(c);
    c->breakable = outer_breakable;
}

static void parse_return(glsl_compiler *c, glsl_statement_list *list)
{
    glsl_statement *statement = begin_statement(c, list, STATEMENT_RETURN);
    const shader_type *type = c->function->return_type;
    const char *name = c->function->name->text;
    c->function->has_return = true;
    if (glsl_accept(c, ';')) {
        if (type->base != TYPE_VOID)
            glsl_error(c, statement->position, "%s() must return %s", name, type->name);
        return;
    }
    glsl_expression *value = glsl_parse_expression(c);
    if (type->base == TYPE_VOID)
        glsl_error(c, statement->position, "%s() is void, and cannot return a value", name);
    if (value->type != type && !glsl_has(c, FEATURE_RETURN_CONVERSIONS))
        glsl_error(c, statement->position, "%s() must return %s, and not %s", name, type->name, value->type->name);
    statement->expression = glsl_convert(c, value, type, "the returned value");
    glsl_expect(c, ';');
}

static void parse_jump(glsl_compiler *c, glsl_statement_list *list, glsl_statement_kind kind)
{
    source_position position = begin_statement(c, list, kind)->position;
    if (kind == STATEMENT_BREAK && !c->breakable)
        glsl_error(c, position, "`break' is not in a loop or a switch");
    if (kind == STATEMENT_CONTINUE && !c->loop)
        glsl_error(c, position, "`continue' is not in a loop");
    if ((kind == STATEMENT_DISCARD || kind == STATEMENT_DEMOTE) && c->stage != STAGE_FRAGMENT)
        glsl_error(c, position, "only a fragment shader can %s", kind == STATEMENT_DISCARD ? "discard" : "demote");
    if (kind == STATEMENT_BREAK && c->breakable->kind == STATEMENT_SWITCH && list != &c->breakable->body)
        c->breakable->has_nested_break = true;
    glsl_expect(c, ';');
}

static void parse_statement(glsl_compiler *c, glsl_statement_list *list)
{
    unsigned kind = c->token.kind;
    bool is_control =
        kind == TOKEN_IF || kind == TOKEN_FOR || kind == TOKEN_WHILE || kind == TOKEN_DO || kind == TOKEN_SWITCH;
    c->control_depth += is_control;
    glsl_descend(c, c->token.position);
    switch (c->token.kind) {
    case '{':
        parse_in_own_scope(c, list);
        break;
    case TOKEN_IF:
        parse_if(c, list);
        break;
    case TOKEN_FOR:
        parse_for(c, list);
        break;
    case TOKEN_WHILE:
        parse_while(c, list);
        break;
    case TOKEN_DO:
        parse_do(c, list);
        break;
    case TOKEN_SWITCH:
        parse_switch(c, list);
        break;
    case TOKEN_RETURN:
        parse_return(c, list);
        break;
    case TOKEN_BREAK:
        parse_jump(c, list, STATEMENT_BREAK);
        break;
    case TOKEN_CONTINUE:
        parse_jump(c, list, STATEMENT_CONTINUE);
        break;
    case TOKEN_DISCARD:
        parse_jump(c, list, STATEMENT_DISCARD);
        break;
    case TOKEN_DEMOTE:
        parse_jump(c, list, STATEMENT_DEMOTE);
        break;
    case TOKEN_CASE:
    case TOKEN_DEFAULT:
        glsl_error(c, c->token.position, "a label must stand directly in a switch");
    default:
        parse_simple_statement(c, list);
    }
    glsl_ascend(c);
    c->control_depth -= is_control;
}
