# Builds module.bin from cpp/, for check_platforms.sh. It sets CXX, PYBIND11, COMPILE and LINK.
FLAGS := -std=c++17 -DNDEBUG -fvisibility=hidden -pthread -Wall -Wextra -Werror
OBJECTS := $(patsubst cpp/%.cpp,%.o,$(wildcard cpp/*.cpp))

# Optimizing the bindings would double the time of the build.
OPTIMIZE := -O2
module.o: OPTIMIZE := -O0

module.bin: $(OBJECTS)
	$(CXX) -shared -pthread -o $@ $^ $(LINK)

%.o: cpp/%.cpp
	$(CXX) $(FLAGS) $(OPTIMIZE) -isystem $(PYBIND11) $(COMPILE) -MMD -MP -c $< -o $@

-include $(OBJECTS:.o=.d)
