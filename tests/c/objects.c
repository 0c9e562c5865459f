// Layouts, per-object values, user values and instancers. It runs in the checkout's top folder.
#define _POSIX_C_SOURCE 200809L
#include "object_stage.h"

static const ScoriaPropertyDesc five[] = {{"_Int", INT, -7, {0}},
                                          {"_Float", FLOAT, 0, {0.5f}},
                                          {"_Vector", FLOAT4, 0, {1, 2, 3, 4}},
                                          {"_Color", COLOR, 0, {5, 6, 7, 8}},
                                          {"_Matrix", MATRIX, 0, {9, [15] = 10}}};

static ScoriaObjectLayout everything(void) {
    return declare("Everything", five, COUNT(five));
}

static ScoriaStatus declare_one(const char *identifier, ScoriaPropertyDesc property) {
    ScoriaObjectLayout layout;
    return scoria_object_layout_declare(identifier, &property, 1, &layout);
}

static void a_layout_packs_its_properties_in_order(Stage *s) {
    (void)s;
    const uint32_t offsets[] = {4, 8, 12, 28, 44};
    uint32_t number, other;
    for (size_t at = 0; at < COUNT(five); at++) {
        OK(scoria_object_property_offset(property_of(everything(), five[at].name), &number));
        CHECK(number == offsets[at]);
    }
    OK(scoria_object_layout_stride(everything(), &number));
    CHECK(number == 112 && everything().id == everything().id);
    OK(scoria_object_layout_signature(everything(), &number));
    OK(scoria_object_layout_signature(declare("Another", five, COUNT(five)), &other));
    CHECK(number != other);
}

static void bad_declarations_are_refused(Stage *s) {
    (void)s;
    const ScoriaPropertyDesc twice[] = {five[0], five[0]};
    ScoriaObjectLayout layout = tinted();
    FAILS(INVALID_ARGUMENT, "\"_Int\" is declared twice", scoria_object_layout_declare("A", twice, 2, &layout));
    CHECK(layout.id == 0);
    FAILS(INVALID_ARGUMENT, "no properties", scoria_object_layout_declare("A", NULL, 0, &layout));
    FAILS(INVALID_ARGUMENT, "properties is null", scoria_object_layout_declare("A", NULL, 1, &layout));
    FAILS(LIMIT_EXCEEDED, "properties", scoria_object_layout_declare("A", five, SIZE_MAX, &layout));
    FAILS(INVALID_ARGUMENT, "identifier is null", declare_one(NULL, five[0]));
    FAILS(INVALID_ARGUMENT, "identifier|ASCII", declare_one("1st", five[0]));
    FAILS(INVALID_ARGUMENT, "UTF-8", declare_one("\xFF", five[0]));
    FAILS(INVALID_ARGUMENT, "name is null", declare_one("A", (ScoriaPropertyDesc){NULL, INT, 0, {0}}));
    FAILS(INVALID_ARGUMENT, "\"a b\"|ASCII", declare_one("A", (ScoriaPropertyDesc){"a b", INT, 0, {0}}));
    FAILS(INVALID_ARGUMENT, "unknown enum", declare_one("A", (ScoriaPropertyDesc){"_A", 5, 0, {0}}));
    FAILS(INVALID_ARGUMENT, "\"_A\"|NaN", declare_one("A", (ScoriaPropertyDesc){"_A", MATRIX, 0, {[15] = NAN}}));

    ScoriaObjectProperty property;
    FAILS(INVALID_ARGUMENT, "\"_Tnit\"|\"_Tint\"", scoria_object_layout_property(tinted(), "_Tnit", &property));
    FAILS(INVALID_ARGUMENT, "name is null", scoria_object_layout_property(tinted(), NULL, &property));
}

static bool is_current(const ScoriaObjectLayout *layouts, size_t count, const char *path) {
    ScoriaBool answer;
    OK(scoria_object_include_is_current(layouts, count, path, &answer));
    return answer;
}

static void the_include_is_written_and_checked(Stage *s) {
    (void)s;
    const ScoriaObjectLayout layouts[] = {tinted(), everything(), declare("Everything", five, 1)};
    char folder[] = "/tmp/scoria-XXXXXX", path[64];
    ScoriaBool answer;
    CHECK(is_current(layouts, 1, "tests/c/shaders/layouts.inc"));
    if (!CHECK(mkdtemp(folder) != NULL)) return;
    snprintf(path, sizeof path, "%s/layouts.inc", folder);
    CHECK(!is_current(layouts, 2, path));
    OK(scoria_object_include_write(layouts, 2, path));

    FAILS(INVALID_ARGUMENT, "two different layouts|Everything", scoria_object_include_write(layouts, 3, path));
    FAILS(INVALID_ARGUMENT, "layouts is null", scoria_object_include_write(NULL, 1, path));
    FAILS(INVALID_ARGUMENT, "path is null", scoria_object_include_write(layouts, 1, NULL));
    FAILS(LIMIT_EXCEEDED, "layouts", scoria_object_include_write(layouts, SIZE_MAX, path));
    FAILS(IO, folder, scoria_object_include_write(layouts, 1, folder));
    FAILS(INVALID_ARGUMENT, "layouts is null", scoria_object_include_is_current(NULL, 1, path, &answer));
    FAILS(INVALID_ARGUMENT, "path is null", scoria_object_include_is_current(layouts, 1, NULL, &answer));
    CHECK(is_current(layouts, 2, path) && !is_current(layouts, 1, path));
    CHECK(remove(path) == 0 && remove(folder) == 0);
}

static void each_type_is_set_and_read_in_three_ways(Stage *s) {
    const size_t sizes[] = {4, 4, 16, 16, 64};
    const ScoriaObjectBlock block = bound(put(s, s->red, 0), everything());
    for (size_t at = 0; at < COUNT(five); at++) {
        const char *name = five[at].name;
        const ScoriaObjectProperty property = property_of(everything(), name);
        const ScoriaPropertyType type = five[at].property_type;
        float counting[18], found[17] = {0};
        for (size_t word = 0; word < COUNT(counting); word++) counting[word] = 100 + (float)word;

        OK(scoria_object_block_get(block, property, type, found));
        CHECK(memcmp(found, type == INT ? (const void *)&five[at].integer : five[at].floats, sizes[at]) == 0);
        OK(scoria_object_block_set(block, property, type, counting));
        OK(scoria_object_block_get_by_id(block, scoria_id(name), type, found));
        CHECK(memcmp(found, counting, sizes[at]) == 0);
        OK(scoria_object_block_set_by_id(block, scoria_id(name), type, counting + 1));
        OK(scoria_object_block_get_by_name(block, name, type, found));
        CHECK(memcmp(found, counting + 1, sizes[at]) == 0);
        OK(scoria_object_block_set_by_name(block, name, type, counting + 2));
        OK(scoria_object_block_get(block, property, type, found));
        CHECK(memcmp(found, counting + 2, sizes[at]) == 0 && found[sizes[at] / 4] == 0);
    }
}

static void values_in_the_hosts_structs_reach_the_shader_by_every_upload(Stage *s) {
    struct Entity {
        ScoriaRenderer renderer;
        Tinted values;
    } entities[] = {{{0}, {{1, 0, 1, 1}, 0}}, {{0}, {{0, 1, 1, 1}, 0}}}, found[2] = {0};
    const size_t stride = sizeof *entities;
    const ScoriaObjectProperty tint = property_of(tinted(), "_Tint");
    const ScoriaMaterial material = new_tinted(s);
    ScoriaObjectBlock blocks[2];
    for (int cell = 0; cell < 2; cell++) entities[cell].renderer = put(s, material, cell);
    OK(scoria_renderers_bind(&entities->renderer, 2, stride, tinted(), blocks));
    DRAWS(s, "WW......");
    OK(scoria_object_blocks_set(blocks, 2, 0, tint, COLOR, entities->values.tint, stride));
    OK(scoria_object_blocks_get(blocks, 2, 0, tint, COLOR, found->values.tint, stride));
    CHECK(memcmp(&found[1].values, &entities[1].values, sizeof(Tinted)) == 0 && found[1].renderer.id == 0);
    DRAWS(s, "MC......");

    const char *pictures[] = {"M.C.....", "M..C....", "M...C..."};
    for (ScoriaObjectUpload upload = 0; upload <= SCORIA_OBJECT_UPLOAD_COPIES; upload++) {
        OK(scoria_context_set_object_upload(s->context, upload));
        OK(scoria_object_block_set_by_name(blocks[1], "_Slide", FLOAT, FLOATS(1.0f + upload)));
        DRAWS(s, pictures[upload]);
        CHECK(statistics(s).upload_bytes == 4 && statistics(s).draw_calls == 1);
    }
    FAILS(INVALID_ARGUMENT, "upload|unknown enum", scoria_context_set_object_upload(s->context, 3));
    OK(scoria_renderers_unbind(&entities->renderer, 2, stride));
    DRAWS(s, "WW......");
}

static void bad_values_are_refused_and_change_nothing(Stage *s) {
    const ScoriaObjectBlock block = bound(put(s, new_tinted(s), 0), tinted());
    const ScoriaObjectProperty tint = property_of(tinted(), "_Tint"), foreign = property_of(everything(), "_Color");
    float red[] = {1, 0, 0, 1};
    FAILS(INVALID_ARGUMENT, "\"_Tint\" is a colour, not a float4", scoria_object_block_set(block, tint, FLOAT4, red));
    FAILS(INVALID_ARGUMENT, "is a colour, not a matrix", scoria_object_block_get(block, tint, MATRIX, red));
    FAILS(INVALID_HANDLE, "another layout", scoria_object_block_set(block, foreign, COLOR, red));
    FAILS(INVALID_HANDLE, "another layout", scoria_object_block_get(block, foreign, COLOR, red));
    FAILS(INVALID_ARGUMENT, "unknown enum", scoria_object_block_set(block, tint, 5, red));
    FAILS(INVALID_ARGUMENT, "unknown enum", scoria_object_block_get(block, tint, 5, red));
    FAILS(INVALID_ARGUMENT, "NaN", scoria_object_block_set(block, tint, COLOR, FLOATS(0, 0, 0, NAN)));
    FAILS(INVALID_ARGUMENT, "value is null", scoria_object_block_set(block, tint, COLOR, NULL));
    FAILS(INVALID_ARGUMENT, "_Missing", scoria_object_block_set_by_id(block, ID(_Missing), COLOR, red));
    FAILS(INVALID_ARGUMENT, "_Missing", scoria_object_block_get_by_id(block, ID(_Missing), COLOR, red));
    FAILS(INVALID_ARGUMENT, "id", scoria_object_block_set_by_id(block, 0, COLOR, red));
    FAILS(INVALID_ARGUMENT, "id", scoria_object_block_get_by_id(block, UINT32_MAX, COLOR, red));
    FAILS(INVALID_ARGUMENT, "_Missing", scoria_object_block_set_by_name(block, "_Missing", COLOR, red));
    FAILS(INVALID_ARGUMENT, "_Missing", scoria_object_block_get_by_name(block, "_Missing", COLOR, red));
    FAILS(INVALID_ARGUMENT, "name is null", scoria_object_block_set_by_name(block, NULL, COLOR, red));
    FAILS(INVALID_ARGUMENT, "name is null", scoria_object_block_get_by_name(block, NULL, COLOR, red));
    DRAWS(s, "W.......");
}

static void a_bad_list_of_blocks_changes_none_of_them(Stage *s) {
    const ScoriaMaterial material = new_tinted(s);
    const ScoriaObjectProperty tint = property_of(tinted(), "_Tint");
    const ScoriaObjectBlock blocks[] = {bound(put(s, material, 0), tinted()), bound(put(s, material, 1), tinted()),
                                        bound(put(s, s->green, 2), everything())};
    float colors[3][4] = {{1, 0, 0, 1}, {1, 0, 0, 1}, {1, 0, 0, 1}};
    OK(scoria_object_blocks_set(NULL, 0, 0, tint, COLOR, NULL, 0));
    FAILS(INVALID_HANDLE, "block 2|another layout", scoria_object_blocks_set(blocks, 3, 0, tint, COLOR, colors, 0));
    FAILS(INVALID_HANDLE, "block 2|another layout", scoria_object_blocks_get(blocks, 3, 0, tint, COLOR, colors, 0));
    CHECK(colors[0][1] == 0);
    FAILS(INVALID_ARGUMENT, "blocks is null", scoria_object_blocks_set(NULL, 2, 0, tint, COLOR, colors, 0));
    FAILS(INVALID_ARGUMENT, "values is null", scoria_object_blocks_set(blocks, 2, 0, tint, COLOR, NULL, 0));
    FAILS(INVALID_ARGUMENT, "not an int", scoria_object_blocks_set(blocks, 2, 0, tint, INT, colors, 0));
    FAILS(INVALID_ARGUMENT, "unknown enum", scoria_object_blocks_set(blocks, 2, 0, tint, 5, colors, 0));
    FAILS(INVALID_ARGUMENT, "unknown enum", scoria_object_blocks_get(blocks, 2, 0, tint, 5, colors, 0));
    FAILS(INVALID_ARGUMENT, "blocks|stride", scoria_object_blocks_set(blocks, 2, 4, tint, COLOR, colors, 0));
    FAILS(INVALID_ARGUMENT, "values|stride", scoria_object_blocks_set(blocks, 2, 0, tint, COLOR, colors, 12));
    FAILS(INVALID_ARGUMENT, "out|stride", scoria_object_blocks_get(blocks, 2, 0, tint, COLOR, colors, 12));
    FAILS(INVALID_ARGUMENT, "memory", scoria_object_blocks_get(blocks, 2, 0, tint, COLOR, colors, SIZE_MAX));
    FAILS(INVALID_ARGUMENT, "memory", scoria_object_blocks_set(blocks, SIZE_MAX, 0, tint, COLOR, colors, 0));
    FAILS(LIMIT_EXCEEDED, "limit", scoria_object_blocks_set(blocks, 1 << 30, 0, tint, COLOR, colors, 0));
    FAILS(LIMIT_EXCEEDED, "limit", scoria_object_blocks_get(blocks, 1 << 30, 0, tint, COLOR, colors, 0));
    colors[1][2] = NAN;
    FAILS(INVALID_ARGUMENT, "value 1|NaN", scoria_object_blocks_set(blocks, 2, 0, tint, COLOR, colors, 0));
    DRAWS(s, "WWG.....");
}

static uint32_t user_value(ScoriaRenderer renderer) {
    uint32_t value;
    OK(scoria_renderer_user_value(renderer, &value));
    return value;
}

static void binding_borrows_the_user_value(Stage *s) {
    const ScoriaRenderer pair[] = {put(s, s->red, 0), put(s, s->red, 1)};
    const uint32_t words[] = {700, 800, 900};
    OK(scoria_renderers_set_user_values(pair, 2, 0, words, 8));
    CHECK(bound(pair[1], tinted()).id == bound(pair[1], tinted()).id && user_value(pair[1]) != 900);
    FAILS(INVALID_ARGUMENT, "renderer 1|unbind", scoria_renderers_set_user_values(pair, 2, 0, words + 1, 0));
    OK(scoria_renderers_unbind(pair, 2, 0));
    CHECK(user_value(pair[0]) == 700 && user_value(pair[1]) == 900);
}

static void bad_bindings_are_refused(Stage *s) {
    const ScoriaRenderer pair[] = {put(s, s->red, 0), put(s, s->red, 1)};
    const uint32_t words[2] = {0};
    ScoriaObjectBlock out[2];
    FAILS(INVALID_ARGUMENT, "renderers is null", scoria_renderers_bind(NULL, 1, 0, tinted(), out));
    FAILS(LIMIT_EXCEEDED, "limit", scoria_renderers_bind(pair, 1 << 30, 0, tinted(), out));
    FAILS(INVALID_ARGUMENT, "renderers is null", scoria_renderers_unbind(NULL, 1, 0));
    FAILS(LIMIT_EXCEEDED, "limit", scoria_renderers_unbind(pair, 1 << 30, 0));
    FAILS(INVALID_ARGUMENT, "values is null", scoria_renderers_set_user_values(pair, 2, 0, NULL, 0));
    FAILS(INVALID_ARGUMENT, "stride", scoria_renderers_set_user_values(pair, 2, 0, words, 2));
    FAILS(LIMIT_EXCEEDED, "limit", scoria_renderers_set_user_values(pair, 1 << 30, 0, words, 0));
    CHECK(user_value(pair[0]) == 0);
    bound(pair[0], tinted());
    FAILS(INVALID_ARGUMENT, "\"Tinted\"", scoria_renderers_bind(pair + 1, 1, 0, declare("Tinted", five, 1), out));
}

static void an_instancer_draws_its_last_flush(Stage *s) {
    const ScoriaInstancer instancer = new_instancer(s, tinted());
    const ScoriaMaterial material = new_tinted(s);
    const struct {
        Matrix matrix;
        Tinted values;
    } sparks[] = {{in_cell(0), {{1, 1, 0, 1}, 2}}, {in_cell(4), {{0, 1, 1, 1}, 0}}};
    ScoriaInstances instances = one_instance(s->quad, &material, &sparks->matrix);
    OK(scoria_instancer_submit(instancer, &instances));
    OK(scoria_instancer_flush(instancer));
    OK(scoria_instancer_begin(instancer));
    instances.count = 2;
    instances.values = &sparks->values;
    instances.value_size = sizeof(Tinted);
    instances.matrix_stride = instances.value_stride = sizeof *sparks;
    OK(scoria_instancer_submit(instancer, &instances));
    DRAWS(s, "W.......");
    OK(scoria_instancer_flush(instancer));
    DRAWS(s, "..Y.C...");
    OK(scoria_instancer_release(instancer));
    DRAWS(s, "........");
}

static void bad_instancers_are_refused(Stage *s) {
    const ScoriaInstancerDesc good = scoria_instancer_desc();
    ScoriaInstancerDesc bad;
    ScoriaInstancer out;
#define CALL scoria_instancer_create(s->context, &bad, &out)
    FAILS_WITH(bad.size = 0, INVALID_ARGUMENT, "size");
    FAILS_WITH(bad.size--, INVALID_ARGUMENT, "size");
    FAILS_WITH(bad.layer = 32, INVALID_ARGUMENT, "layer|32");
    FAILS_WITH(bad.shadows = 3, INVALID_ARGUMENT, "shadows|unknown enum");
#undef CALL
    FAILS(INVALID_ARGUMENT, "size", scoria_instancer_desc_init(&bad, 0));
}

static void bad_instances_are_refused_and_not_drawn(Stage *s) {
    const ScoriaInstancer instancer = new_instancer(s, tinted());
    const Matrix matrix = in_cell(0), far = moved(NAN);
    const Tinted values = {{1, 1, 1, 1}, 0}, undefined = {{1, 1, 1, 1}, NAN};
    ScoriaInstances good = one_instance(s->quad, &s->red, &matrix), bad;
    good.values = &values;
    good.value_size = sizeof values;
#define CALL scoria_instancer_submit(instancer, &bad)
    FAILS_WITH(bad.size--, INVALID_ARGUMENT, "size");
    FAILS_WITH(bad.materials = NULL, INVALID_ARGUMENT, "materials is null");
    FAILS_WITH(bad.material_count = 0, INVALID_ARGUMENT, "1 submeshes|0 materials");
    FAILS_WITH(bad.material_count = UINT32_MAX, LIMIT_EXCEEDED, "materials");
    FAILS_WITH(bad.count = 1 << 30, LIMIT_EXCEEDED, "\"sparks\"|at most");
    FAILS_WITH(bad.count = SIZE_MAX, INVALID_ARGUMENT, "memory");
    FAILS_WITH(bad.matrices = NULL, INVALID_ARGUMENT, "matrices is null");
    FAILS_WITH(bad.matrices = far.m, INVALID_ARGUMENT, "instance 0|NaN");
    FAILS_WITH(bad.matrix_stride = 48, INVALID_ARGUMENT, "matrices|stride");
    FAILS_WITH(bad.values = &undefined, INVALID_ARGUMENT, "\"_Slide\"|NaN");
    FAILS_WITH(bad.value_size = 0, INVALID_ARGUMENT, "20 bytes, not 0");
    FAILS_WITH(bad.value_size = SIZE_MAX, INVALID_ARGUMENT, "values|memory");
    FAILS_WITH(bad.value_stride = 16, INVALID_ARGUMENT, "values|stride");
#undef CALL
    FAILS(INVALID_ARGUMENT, "no layout", scoria_instancer_submit(new_instancer(s, (ScoriaObjectLayout){0}), &good));
    FAILS(INVALID_ARGUMENT, "instances is null", scoria_instancer_submit(instancer, NULL));
    FAILS(INVALID_ARGUMENT, "size", scoria_instances_init(&bad, SIZE_MAX));
    OK(scoria_instancer_flush(instancer));
    DRAWS(s, "........");
}

int main(void) {
    RUN(a_layout_packs_its_properties_in_order);
    RUN(bad_declarations_are_refused);
    RUN(the_include_is_written_and_checked);
    RUN(each_type_is_set_and_read_in_three_ways);
    RUN(values_in_the_hosts_structs_reach_the_shader_by_every_upload);
    RUN(bad_values_are_refused_and_change_nothing);
    RUN(a_bad_list_of_blocks_changes_none_of_them);
    RUN(binding_borrows_the_user_value);
    RUN(bad_bindings_are_refused);
    RUN(an_instancer_draws_its_last_flush);
    RUN(bad_instancers_are_refused);
    RUN(bad_instances_are_refused_and_not_drawn);
    return summary();
}
