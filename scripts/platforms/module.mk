# Builds module.bin from cpp/, for check_platforms.sh. It sets CXX, PYBIND11, COMPILE and LINK.
FLAGS := -std=c++17 -DNDEBUG -fvisibility=hidden -pthread -Wall -Wextra -Werror
OBJECTS := $(patsubst cpp/%.cpp,%.o,$(wildcard cpp/*.cpp))

# The bindings are the largest file. Without any optimization, MinGW is slower still.
OPTIMIZE := -O2
module.o: OPTIMIZE := -O1

module.bin: $(OBJECTS)
	$(CXX) -shared -pthread -o $@ $^ $(LINK)

%.o: cpp/%.cpp
	$(CXX) $(FLAGS) $(OPTIMIZE) -isystem $(PYBIND11) $(COMPILE) -MMD -MP -c $< -o $@

-include $(OBJECTS:.o=.d)
