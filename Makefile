# Short cuts to CMake. `make UNITY=OFF` compiles each file alone: slower from scratch, faster after an edit.
UNITY ?= ON
WERROR ?= OFF
JOBS ?= $(shell nproc 2>/dev/null || echo 2)
# A folder of glTF and BVH files for `make bench`; without one it uses the samples.
CORPUS ?=
BENCH_FLAGS ?=

.PHONY: rigbake configure demo test bench bench-build bench-three package dist docs clean

rigbake: configure
	cmake --build build --target rigbake

configure:
	@.ci/packages.sh build
	@cmake -S . -B build -G Ninja -DCMAKE_UNITY_BUILD=$(UNITY) -DRIGBAKE_WERROR=$(WERROR) --log-level=WARNING

demo: rigbake
	build/rigbake build samples --output-folder build/demo
	@echo
	build/rigbake bake samples/character.json samples/capture.bvh -o build/demo/character.rbk
	@echo
	build/rigbake preview samples/character.json samples/capture.bvh samples/patrol.json --levels 3mm,1cm -o build/demo/character.html

test:
	@.ci/packages.sh build test
	@$(MAKE) --no-print-directory configure
	cmake --build build
	ctest --test-dir build --output-on-failure -j $(JOBS)

bench: configure
	cmake --build build --target rigbake rigbake_bench
	build/tests/rigbake_bench $(BENCH_FLAGS) $(CORPUS)

bench-build: rigbake
	@.ci/packages.sh bench
	tests/bench/build_bench.py build/rigbake

bench-three: rigbake
	@.ci/packages.sh bench package
	tests/bench/three_bench.py $(CORPUS)

package:
	@.ci/packages.sh build package
	@$(MAKE) --no-print-directory configure
	cmake --build build --target installed_parts npm_package
	cd build && cpack

# The downloads for Linux and Windows, in build-dist/.
dist:
	@.ci/packages.sh build dist
	cli/install/dist/dist.sh

# The pages and schemas that the tool writes itself. Tests fail when they are out of date.
docs: rigbake
	build/rigbake generate markdown -o docs/commands.md
	build/rigbake generate recipe-schema -o docs/recipe.schema.json
	build/rigbake generate manifest-schema -o docs/manifest.schema.json
	build/rigbake validate --list-codes > docs/diagnostics.md

clean:
	rm -rf build build-*
