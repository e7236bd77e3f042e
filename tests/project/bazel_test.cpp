#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tests/project/consumer.h"
#include "tests/support/expect.h"

namespace rigbake::test {
namespace {

std::string free_loopback_port() {
    const int probe = socket(AF_INET, SOCK_STREAM, 0);
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof(address);
    EXPECT_EQ(bind(probe, reinterpret_cast<sockaddr*>(&address), size), 0);
    getsockname(probe, reinterpret_cast<sockaddr*>(&address), &size);
    close(probe);
    return std::to_string(ntohs(address.sin_port));
}

constexpr const char* kBuildFile = R"(
load(":rigbake.bzl", "rigbake_asset")
rigbake_asset(name = "hero", srcs = ["art/hero.gltf"], data = ["buffers/hero.bin"], tool = "bin/rigbake")
rigbake_asset(name = "mocap", srcs = ["art/mocap.json"], data = ["art/mocap.bvh"], options = ["--tolerance", "1mm"], tool = "bin/rigbake")
)";

// The cache is nginx with WebDAV on loopback, and lives as long as the script.
constexpr const char* kTwoCheckouts = R"sh(
mkdir -p cache/temp first/bin
cat > cache/nginx.conf <<END
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
    access_log off; client_max_body_size 0; client_body_temp_path temp;
    proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
    server { listen 127.0.0.1:$3; root store; dav_methods PUT; create_full_put_path on; }
}
END
/usr/sbin/nginx -e stderr -p "$PWD/cache" -c nginx.conf 2>cache/log &
trap "kill $!" EXIT
cp "$1" first && cp "$2" first/bin && cp -r first second
for checkout in first second; do
    (cd $checkout && bazel --batch --nohome_rc --output_user_root="$PWD/../root-$checkout" build //:hero //:mocap \
        --remote_cache="http://127.0.0.1:$3" > ../$checkout.log 2>&1) || { cat $checkout.log; exit 1; }
done
first/bin/rigbake bake first/art/hero.gltf --allow-read first -o direct.rbk
cmp direct.rbk second/bazel-bin/hero.rbk && cmp {first,second}/bazel-bin/mocap.rbk
chmod -R u+w root-*
)sh";

TEST(Bazel, ASecondCheckoutBakesNothing) {
    if (run_script("command -v bazel && test -x /usr/sbin/nginx", "").exit_code != 0)
        GTEST_SKIP() << "needs bazel and nginx";
    const Scratch folder;
    folder.write("first/WORKSPACE", "");
    folder.write("first/BUILD", kBuildFile);
    folder.write("first/art/mocap.bvh", read_text(source_path("tests/data/cases/bvh_clean.bvh")));
    folder.write("first/art/mocap.json", R"({"inputs": "mocap.bvh"})");
    write_split_gltf(folder, "first/art/hero", "first/buffers/hero.bin", "../buffers/hero.bin");
    ASSERT_TRUE(succeeded(
        run_script(kTwoCheckouts, folder.path(),
                   {source_path("cli/install/bazel/rigbake.bzl"), build_path("rigbake"), free_loopback_port()})));
    EXPECT_FALSE(mentions(read_text(folder / "first.log"), {"remote cache hit"}));
    EXPECT_TRUE(mentions(read_text(folder / "second.log"), {"2 remote cache hit"}));
}

}  // namespace
}  // namespace rigbake::test
