/* Signatures that the tests' own compilers may not spell. runtime/tests/tracy has theirs. */
#include "../session/function_name.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static const char *const signatures[][2] = {
    {"static std::vector<int> ns::List<T>::items(int) const [with T = int]", "ns::List::items"},
    {"const char *const *List<void (int), 2>::get() && [T = void (int)]", "List::get"},
    {"std::array<int, (N > 1)> f() [with int N = 2]", "f"},
    {"std::enable_if_t<is_v<auto (T) -> int>> f(T)", "f"},
    {"decltype ((a + b)) add(T, T)", "add"},
    {"decltype(auto) ns::get()", "ns::get"},
    {"void (* handler(int))(int)", "handler"},
    {"Mesh::~Mesh()", "Mesh::~Mesh"},
    {"void ns::{anonymous}::f()", "ns::f"},
    {"(anonymous namespace)::Id (anonymous namespace)::f()", "f"},
    {"void __cdecl `anonymous-namespace'::A::f(void)", "A::f"},
    {"A::f(int) const::<lambda(auto:1)> mutable [with auto:1 = int]", "A::f::lambda"},
    {"main()::<lambda()>::<lambda()>", "main::lambda::lambda"},
    {"auto main()::(anonymous class)::operator()()::(anonymous class)::operator()() const",
     "main::lambda::lambda"},
    {"auto f()::(lambda at a.cpp:1:2)::operator()(int) const", "f::lambda"},
    {"main::<lambda_1>::operator ()", "main::lambda"},
    {"void f()::Local::g()", "f::Local::g"},
    {"int A::operator()(int)", "A::operator()"},
    {"std::ostream& operator<<(std::ostream&, const A&)", "operator<<"},
    {"A *A::operator->()", "A::operator->"},
    {"void* operator new [](std::size_t)", "operator new []"},
    {"A::operator std::function<void()>() const", "A::operator std::function<void()>"},
    {"void operators::cooperator()", "operators::cooperator"},

    {"void decltypes::f()", "decltypes::f"},
    {"plain_c", "plain_c"},
    {"update (ai.lua:12)", "update (ai.lua:12)"},
};

Test(function_name, keeps_the_scopes_and_the_name)
{
    for (size_t i = 0; i < sizeof signatures / sizeof *signatures; i++) {
        char *text = strdup(signatures[i][0]);
        text[tprof_trim_signature(text)] = '\0';
        cr_expect_str_eq(text, signatures[i][1], "%s gave %s", signatures[i][0], text);
        free(text);
    }
}

Test(function_name, stays_within_any_part_of_a_signature)
{
    for (size_t i = 0; i < sizeof signatures / sizeof *signatures; i++)
        for (const char *start = signatures[i][0]; *start; start++)
            for (size_t size = 0; size <= strlen(start); size++) {
                char *text = strndup(start, size);
                cr_assert_leq(tprof_trim_signature(text), size);
                free(text);
            }
}
