/* The integer expressions of #if, #elif and #line. They are computed in 64 bits, and wrap. */
#include "compiler/glsl/compiler.h"
#include "compiler/glsl/operators.h"

typedef struct evaluator {
    glsl_compiler *compiler;
    const glsl_token *next;
    /* Within the side of "&&" or "||" that does not count, where nothing is undefined. */
    bool is_skipping;
} evaluator;

static int64_t evaluate_binary(evaluator *e, unsigned lowest_precedence);

static int64_t evaluate_operand(evaluator *e)
{
    glsl_compiler *c = e->compiler;
    const glsl_token *token = e->next++;
    int64_t value = 0;
    glsl_descend(c, token->position);
    switch (token->kind) {
    case TOKEN_NUMBER:
        value = (int64_t)glsl_integer_value(c, token);
        break;
    case TOKEN_IDENTIFIER:
        if (c->is_es && !e->is_skipping)
            glsl_error(c, token->position, "`%s' is not a macro, and GLSL ES does not take it as 0", token->text);
        break;
    case '(':
        value = evaluate_binary(e, 1);
        if (e->next->kind != ')')
            glsl_fail_expected(c, e->next, "`)'");
        e->next++;
        break;
    case '+':
        value = evaluate_operand(e);
        break;
    case '-':
        value = (int64_t)(0 - (uint64_t)evaluate_operand(e));
        break;
    case '~':
        value = ~evaluate_operand(e);
        break;
    case '!':
        value = !evaluate_operand(e);
        break;
    default:
        glsl_fail_expected(c, token, "an integer expression");
    }
    glsl_ascend(c);
    return value;
}

static int64_t divide(const evaluator *e, const glsl_token *sign, int64_t left, int64_t right)
{
    if (right == 0 && !e->is_skipping)
        glsl_error(e->compiler, sign->position, "division by zero in a directive");
    if (right == 0 || right == -1)
        return sign->kind == '/' ? (int64_t)(0 - (uint64_t)left) : 0;
    return sign->kind == '/' ? left / right : left % right;
}

static int64_t apply(const evaluator *e, const glsl_token *sign, int64_t left, int64_t right)
{
    switch (sign->kind) {
    case '*':
        return (int64_t)((uint64_t)left * (uint64_t)right);
    case '/':
    case '%':
        return divide(e, sign, left, right);
    case '+':
        return (int64_t)((uint64_t)left + (uint64_t)right);
    case '-':
        return (int64_t)((uint64_t)left - (uint64_t)right);
    case TOKEN_SHIFT_LEFT:
        return (int64_t)((uint64_t)left << (right & 63));
    case TOKEN_SHIFT_RIGHT:
        return left >> (right & 63);
    case '<':
        return left < right;
    case '>':
        return left > right;
    case TOKEN_LESS_EQUAL:
        return left <= right;
    case TOKEN_GREATER_EQUAL:
        return left >= right;
    case TOKEN_EQUAL:
        return left == right;
    case TOKEN_NOT_EQUAL:
        return left != right;
    case '&':
        return left & right;
    case '^':
        return left ^ right;
    case '|':
        return left | right;
    case TOKEN_AND:
        return left && right;
    case TOKEN_OR:
        return left || right;
    default:
        glsl_error(e->compiler, sign->position, "a directive cannot use `%.*s'", GLSL_SPELLING(sign));
    }
}

static int64_t evaluate_binary(evaluator *e, unsigned lowest_precedence)
{
    int64_t left = evaluate_operand(e);
    glsl_descend(e->compiler, e->next->position);
    while (glsl_operators[e->next->kind].precedence >= lowest_precedence) {
        const glsl_token *sign = e->next++;
        bool was_skipping = e->is_skipping;
        e->is_skipping |= (sign->kind == TOKEN_AND && !left) || (sign->kind == TOKEN_OR && left);
        int64_t right = evaluate_binary(e, glsl_operators[sign->kind].precedence + 1u);
        e->is_skipping = was_skipping;
        left = apply(e, sign, left, right);
    }
    glsl_ascend(e->compiler);
    return left;
}

int64_t glsl_evaluate_directive(glsl_compiler *c, const glsl_token **next)
{
    evaluator e = {.compiler = c, .next = *next};
    int64_t value = evaluate_binary(&e, 1);
    *next = e.next;
    return value;
}
