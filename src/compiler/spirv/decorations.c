/* Names and decorations (3.49.2 and 3.49.3). They come before what they describe, so they wait in a table. */
#include "compiler/spirv/reader.h"

/* Names mean nothing, and are copied often, so a longer one is dropped. */
#define MAX_NAME_LENGTH 256
/* Of a location, binding, offset or stride. Sums of a few of them stay within 31 bits. */
#define MAX_LAYOUT_NUMBER (1 << 28)
/* A member's name is kept as a decoration of this kind. */
#define MEMBER_NAME SpvDecorationMax

typedef struct decoration_key {
    uint32_t id;
    uint32_t member;
    uint32_t kind;
} decoration_key;

typedef struct spirv_decoration {
    decoration_key key;
    uint32_t operand;
    const char *name;
    /* The one before it on the same id. */
    const struct spirv_decoration *previous;
} decoration;

static decoration *add_decoration(spirv_reader *r, decoration_key key, uint32_t operand)
{
    spirv_spend(r, 1);
    spirv_id *entry = spirv_entry(r, key.id);
    decoration *added = ARENA_NEW(r->pool, decoration);
    *added = (decoration){.key = key, .operand = operand, .name = "", .previous = entry->decorations};
    entry->decorations = added;
    map_find_or_add(&r->decorations, &added->key, sizeof(key))->value = added;
    return added;
}

static const decoration *find(const spirv_reader *r, uint32_t id, uint32_t member, SpvDecoration kind)
{
    if (id >= r->id_bound || !r->ids[id] || !r->ids[id]->decorations)
        return NULL;
    const decoration_key key = {.id = id, .member = member, .kind = kind};
    return map_find(&r->decorations, &key, sizeof(key));
}

bool spirv_is_decorated(const spirv_reader *r, uint32_t id, uint32_t member, SpvDecoration kind)
{
    return find(r, id, member, kind);
}

bool spirv_find_decoration(const spirv_reader *r, uint32_t id, uint32_t member, SpvDecoration kind, uint32_t *operand)
{
    const decoration *found = find(r, id, member, kind);
    if (found)
        *operand = found->operand;
    return found;
}

int32_t spirv_decoration(spirv_reader *r, uint32_t id, uint32_t member, SpvDecoration kind)
{
    const decoration *found = find(r, id, member, kind);
    if (found && found->operand > MAX_LAYOUT_NUMBER)
        spirv_fail(r, "decoration %u of %%%u has the value %u, which is too large", kind, id, found->operand);
    return found ? (int32_t)found->operand : -1;
}

const char *spirv_member_name(const spirv_reader *r, uint32_t id, uint32_t member)
{
    const decoration *found = find(r, id, member, MEMBER_NAME);
    return found ? found->name : "";
}

/* The row's `detail` says whether a member's index follows the id. */
static decoration_key read_target(spirv_reader *r)
{
    decoration_key key = {.id = spirv_read_word(r), .member = SPIRV_NO_MEMBER};
    if (r->instruction.row->detail)
        key.member = spirv_read_word(r);
    return key;
}

static void read_decoration(spirv_reader *r)
{
    decoration_key key = read_target(r);
    key.kind = spirv_read_word(r);
    add_decoration(r, key, spirv_operands_left(r) ? spirv_read_word(r) : 0);
}

static void read_group_decoration(spirv_reader *r)
{
    const decoration *last = spirv_entry(r, spirv_read_word(r))->decorations;
    while (spirv_operands_left(r)) {
        decoration_key key = read_target(r);
        for (const decoration *shared = last; shared; shared = shared->previous) {
            key.kind = shared->key.kind;
            add_decoration(r, key, shared->operand);
        }
    }
}

static void read_name(spirv_reader *r)
{
    spirv_id *entry = spirv_entry(r, spirv_read_word(r));
    const char *name = spirv_read_string(r);
    entry->name = *name && strlen(name) <= MAX_NAME_LENGTH ? name : NULL;
}

static void read_member_name(spirv_reader *r)
{
    decoration_key key = read_target(r);
    key.kind = MEMBER_NAME;
    const char *name = spirv_read_string(r);
    if (strlen(name) <= MAX_NAME_LENGTH)
        add_decoration(r, key, 0)->name = name;
}

const spirv_opcode spirv_decoration_opcodes[] = {
    SPIRV_ROW(Name, read_name, SPIRV_IN_MODULE),
    SPIRV_ROW(MemberName, read_member_name, SPIRV_IN_MODULE, .detail = true),
    SPIRV_ROW(Decorate, read_decoration, SPIRV_IN_MODULE),
    SPIRV_ROW(MemberDecorate, read_decoration, SPIRV_IN_MODULE, .detail = true),
    SPIRV_ROW(GroupDecorate, read_group_decoration, SPIRV_IN_MODULE),
    SPIRV_ROW(GroupMemberDecorate, read_group_decoration, SPIRV_IN_MODULE, .detail = true),
    SPIRV_ROW(DecorationGroup, spirv_ignore, SPIRV_IN_MODULE),
    SPIRV_ROW(DecorateId, spirv_ignore, SPIRV_IN_MODULE),
    SPIRV_ROW(DecorateString, spirv_ignore, SPIRV_IN_MODULE),
    SPIRV_ROW(MemberDecorateString, spirv_ignore, SPIRV_IN_MODULE),
    {0},
};
