/*
 * Packs the components that pass between two stages into locations, whatever their slots. Only the position passes as
 * a built-in. What is not interpolated passes as integers, since Vulkan need not keep the bits of a float.
 */
#include "drivers/vulkan/spirv/emitter.h"

unsigned spv_interface_locations(const vk_interface *interface)
{
    unsigned count = 0;
    while (count < VK_MAX_LOCATIONS && interface->varyings[count][0])
        count++;
    return count;
}

unsigned spv_location_width(const vk_interface *interface, unsigned location)
{
    unsigned width = 0;
    while (width < SLOT_COMPONENTS && interface->varyings[location][width])
        width++;
    return width;
}

spv_kind spv_location_kind(const vk_interface *interface, unsigned location)
{
    return interface->interpolated_locations & BIT(location) ? KIND_FLOAT : KIND_UINT;
}

uint32_t spv_add_varyings(vk_interface *interface, const uint8_t components[SHADER_MAX_SLOTS])
{
    unsigned place = spv_interface_locations(interface) * SLOT_COMPONENTS;
    uint32_t locations = 0;
    for (unsigned slot = VARYING_POSITION + 1; slot < SHADER_MAX_SLOTS; slot++) {
        bits_foreach (component, components[slot]) {
            unsigned location = place / SLOT_COMPONENTS;
            if (location == VK_MAX_LOCATIONS)
                arena_fail("its varyings need more locations than the device has");
            interface->varyings[location][place++ % SLOT_COMPONENTS] = slot * SLOT_COMPONENTS + component;
            locations |= BIT(location);
        }
    }
    return locations;
}

unsigned spv_find_place(const vk_interface *interface, uint32_t locations, nir_io io)
{
    bits_foreach (location, locations) {
        for (unsigned component = 0; component < SLOT_COMPONENTS; component++) {
            if (interface->varyings[location][component] == io.slot * SLOT_COMPONENTS + io.component)
                return location * SLOT_COMPONENTS + component;
        }
    }
    return NO_PLACE;
}

spv_id spv_located_variable(spv_emitter *e, SpvStorageClass storage, spv_id type, unsigned location)
{
    spv_id variable = spv_variable(&e->module, storage, type, 0);
    spv_decorate(&e->module, variable, SpvDecorationLocation, WORDS(location));
    return variable;
}

spv_id spv_declare_location(spv_emitter *e, SpvStorageClass storage, const vk_interface *interface, unsigned location,
                            unsigned vertex_count)
{
    spv_id type = spv_vector_type(e, spv_location_kind(interface, location), spv_location_width(interface, location));
    return spv_located_variable(e, storage, vertex_count ? spv_array_type(e, type, vertex_count) : type, location);
}

spv_id spv_place_pointer(spv_emitter *e, SpvStorageClass storage, const vk_interface *interface, unsigned place,
                         spv_id variable, spv_id vertex)
{
    unsigned location = place / SLOT_COMPONENTS;
    spv_id path[3] = {variable};
    uint32_t count = 1;
    if (vertex)
        path[count++] = vertex;
    if (spv_location_width(interface, location) > 1)
        path[count++] = spv_uint(e, place % SLOT_COMPONENTS);
    spv_id type = spv_vector_type(e, spv_location_kind(interface, location), 1);
    return spv_part(e, storage, type, (spv_words){path, count});
}
