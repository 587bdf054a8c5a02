# A server fetches Carom from a git repository, on a machine with Highway and nothing else.
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

find_program(git git REQUIRED)
file(COPY ${SOURCE}/CMakeLists.txt ${SOURCE}/cmake ${SOURCE}/engine ${SOURCE}/modules DESTINATION ${WORK}/origin)
# A git hook that runs the tests sets these, and they would lead to the project's own repository.
unset(ENV{GIT_DIR})
unset(ENV{GIT_INDEX_FILE})
unset(ENV{GIT_WORK_TREE})
run(${git} -C origin init -q -b main)
run(${git} -C origin add .)
run(${git} -C origin -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -q -m Sources)

build_and_run(server -DWAY=fetched -DCOMPONENT=collision -DCAROM=file://${WORK}/origin ${bare})
