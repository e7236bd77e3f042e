// The objects of an FBX file, with their properties and the connections between them.
#pragma once

#include <map>

#include "formats/base/file_source.h"
#include "formats/base/math.h"
#include "formats/fbx/tree.h"

namespace rigbake::fbx {

/// The rows of a `Properties70` record, over those of its template.
class Properties {
public:
    Properties() = default;
    /// `defaults` may be null, and must otherwise outlive this.
    Properties(const Record& owner, const Properties* defaults);

    /// The row, from the template too unless it is `own`.
    Record find(std::string_view name) const;
    Record own(std::string_view name) const;
    double real(std::string_view name, double fallback = 0) const;
    int64_t integer(std::string_view name, int64_t fallback = 0) const;
    Vec3 vec3(std::string_view name, Vec3 fallback = {}) const;
    std::string_view text(std::string_view name) const;
    /// Its own rows, by name.
    const std::vector<Record>& rows() const { return rows_; }
    /// Whether the template lists it.
    bool is_standard(std::string_view name) const { return defaults_ && defaults_->own(name); }
    /// Its own rows that were never looked up and do not hold their defaults.
    std::vector<Record> unread() const;

private:
    std::vector<Record> rows_;  // Sorted by name.
    const Properties* defaults_ = nullptr;
};

struct Object;

struct Link {
    const Object* object = nullptr;
    std::string_view property;  ///< Of the link's target; empty if it joins two objects.
};

struct Object {
    uint32_t index = 0;  ///< Its place in the file.
    Record record;
    std::string_view kind;     ///< "Model", "Geometry", "Deformer"...
    std::string_view subtype;  ///< "LimbNode", "Mesh", "Skin"...
    std::string name;          ///< Valid UTF-8, without the class.
    Properties properties;
    bool under_root = false;
    std::vector<Link> sources, targets;  ///< What is connected to it, and what it is connected to, in file order.
};

/// A parsed file, and where the rest of the reader reports on it.
class Document {
public:
    Document(const Tree& tree, const Input& input, Diagnostics& diagnostics);
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;

    Record root() const { return {tree_, 0}; }
    Budget& budget() const { return tree_.budget; }
    const Properties& settings() const { return settings_; }
    const std::vector<Object>& objects() const { return objects_; }
    /// Blender gives some fields a meaning of its own.
    bool from_blender() const { return from_blender_; }

    /// The objects of one kind (and subtype, if given) that are joined to `object` itself, not to a property of it.
    std::vector<const Object*> children(const Object& object, std::string_view kind,
                                        std::string_view subtype = {}) const;
    /// A name or path of the file as valid UTF-8.
    std::string plain(std::string_view text) const;
    /// The same for text of any length.
    std::string long_text(std::string_view text) const;

    Location at(std::string place, uint32_t line = 0) const { return {input_.path, std::move(place), line}; }
    Diagnostics& diagnostics() const { return diagnostics_; }
    void warn(Code code, std::string place, std::string message) const;
    void note(Code code, std::string place, std::string message) const;

private:
    std::string object_name(std::string_view stored) const;
    void connect(const std::map<int64_t, uint32_t>& by_id);

    const Tree& tree_;
    const Input& input_;
    Diagnostics& diagnostics_;
    std::map<std::string_view, Properties> templates_;
    Properties settings_;
    std::vector<Object> objects_;
    bool from_blender_ = false;
};

/// "joint 'Arm'", for the place of a diagnostic.
std::string label(std::string_view noun, std::string_view name);
/// Whether a number is finite and of a size that later stages can work with.
bool is_sane(double number);
bool is_sane(Vec3 vector);

}  // namespace rigbake::fbx
