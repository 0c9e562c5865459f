// An object's user value and record, for every stage in GLSL and in HLSL. Include scoria.glsl or scoria.hlsl, not this
// file. Records, poses and bone matrices all lie in scoria_data, where address 0 is nothing's.

// X is the user value. Bit 0 of Y says that it is a record's address, and the rest of Y is the address of a pose.
uint2 scoria_link(uint instance) {
    uint slot = instance & 0x3FFFFFu;
    if (slot >= scoria_link_count()) return uint2(0u, 0u);
    return scoria_links[slot];
}

uint scoria_user_value(uint instance) {
    return scoria_link(instance).x;
}

// The address of the object's record, or 0 where it has none with this signature.
uint scoria_record(uint instance, uint signature) {
    uint2 link = scoria_link(instance);
    if ((link.y & 1u) == 0u) return 0u;
    return scoria_data[link.x].x == signature ? link.x : 0u;
}

// Each of these reads the property that starts at a word of a record.
uint scoria_record_word(uint record, uint word) {
    return scoria_data[record + word / 4u][word % 4u];
}

int scoria_record_int(uint record, uint word) {
    return int(scoria_record_word(record, word));
}

float scoria_record_float(uint record, uint word) {
    return scoria_as_float(scoria_record_word(record, word));
}

float4 scoria_record_float4(uint record, uint word) {
    return float4(scoria_record_float(record, word), scoria_record_float(record, word + 1u),
                  scoria_record_float(record, word + 2u), scoria_record_float(record, word + 3u));
}

float4x4 scoria_record_float4x4(uint record, uint word) {
    return scoria_from_columns(scoria_record_float4(record, word), scoria_record_float4(record, word + 4u),
                               scoria_record_float4(record, word + 8u), scoria_record_float4(record, word + 12u));
}
