/* This baseline finds each unit's nearest visible enemy with nanoflann. It keeps no fog. */
#include <sightline/sightline.h>

#include <cmath>
#include <cstdlib>
#include <nanoflann.hpp>
#include <string>
#include <vector>

extern "C" {
#include "baselines/ray.h"
#include "baselines/target_finder.h"
}

namespace
{

constexpr size_t LEAF_SIZE = 32;

struct tree_unit {
    double position[2];
    int16_t x, y; /* This is the unit's cell. */
    uint16_t team;
    uint16_t sight; /* The armies' radii are whole numbers. */
};

/* nanoflann reads the points through these three member functions. */
struct unit_array {
    std::vector<tree_unit> units;

    size_t kdtree_get_point_count() const
    {
        return units.size();
    }
    double kdtree_get_pt(size_t index, size_t axis) const
    {
        return units[index].position[axis];
    }
    template <class box> bool kdtree_get_bbox(box & /* unused */) const
    {
        return false;
    }
};

using kd_tree =
    nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, unit_array>,
                                        unit_array, 2>;

/* nanoflann offers this result set the points that are nearer than worstDist, and skips the parts
 * of the tree that are farther. Its distances are squared. */
struct nearest_visible_enemy {
    const terrain_data *terrain;
    const tree_unit *units;
    tree_unit asker;
    double best;
    uint32_t target;

    double worstDist() const
    {
        return best;
    }
    bool full() const
    {
        return target != NO_TARGET;
    }
    bool addPoint(double distance, uint32_t index)
    {
        const tree_unit &other = units[index];
        int32_t dx = other.x - asker.x;
        int32_t dy = other.y - asker.y;
        if (other.team != asker.team && distance < best &&
            dx * dx + dy * dy <= asker.sight * asker.sight &&
            ray_is_clear(terrain, {asker.x, asker.y}, {other.x, other.y})) {
            best = distance;
            target = index;
        }
        return true;
    }
};

struct tree_finder {
    const terrain_data *terrain;
    unit_array points;
};

void *open_tree_finder(const workload *load)
{
    auto *self = new tree_finder{load->scene.terrain, {std::vector<tree_unit>(load->scene.units)}};
    for (uint32_t i = 0; i < load->scene.units; i++) {
        self->points.units[i].team = load->units[i].team;
        self->points.units[i].sight = static_cast<uint16_t>(workload_sight(load, i));
    }
    return self;
}

void find_with_tree(void *state, const target_frame *frame)
{
    auto *self = static_cast<tree_finder *>(state);
    std::vector<tree_unit> &units = self->points.units;
    for (size_t i = 0; i < units.size(); i++) {
        sightline_point at = frame->positions[i];
        units[i].position[0] = at.x;
        units[i].position[1] = at.y;
        units[i].x = static_cast<int16_t>(at.x);
        units[i].y = static_cast<int16_t>(at.y);
    }
    const kd_tree tree(2, self->points, nanoflann::KDTreeSingleIndexAdaptorParams(LEAF_SIZE));
    /* The units ask in the order of the tree's leaves, so that each finds the caches warm. */
    for (uint32_t index : tree.vAcc) {
        const tree_unit &asker = units[index];
        /* Sight is measured between cells, so a visible position is up to a diagonal farther. */
        double radius = asker.sight + M_SQRT2;
        nearest_visible_enemy result{self->terrain, units.data(), asker, radius * radius,
                                     NO_TARGET};
        tree.findNeighbors(result, asker.position, nanoflann::SearchParams());
        frame->targets[index] = result.target;
    }
}

void close_tree_finder(void *state)
{
    delete static_cast<tree_finder *>(state);
}

/* Each hexadecimal digit of NANOFLANN_VERSION is one part of the version. */
const std::string NAME = "nanoflann " + std::to_string(NANOFLANN_VERSION >> 8) + "." +
                         std::to_string(NANOFLANN_VERSION >> 4 & 15) + "." +
                         std::to_string(NANOFLANN_VERSION & 15) + " and rays";

} // namespace

const target_finder FINDER_NANOFLANN = {NAME.c_str(), false, open_tree_finder, find_with_tree,
                                        close_tree_finder};
