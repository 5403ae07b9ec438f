//! A navigation mesh as a space. The crate `landmass` finds the routes; this tells it what each polygon costs.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use affect_core::{AreaId, Place};
use landmass::{
    AnimationLink, Archipelago, ArchipelagoOptions, FromAgentRadius, Island, NavigationMesh,
    PathStep, PermittedAnimationLinks, PointSampleDistance3d, Transform, Vec3, XYZ,
};
use pathfind::PlaceCosts;
use thiserror::Error;

use crate::space::{Navigator, Space};

/// The walkable ground of one area, as an engine or Recast has made it.
///
/// A route goes through the cheapest polygons, each at the mean cost of its centre and its sides, and is then pulled straight.
/// So a character can avoid a dreaded polygon, but not a dreaded part of one.
pub struct NavMesh {
    area: AreaId,
    ground: Archipelago<XYZ>,
    polygons: Vec<Polygon>,
    /// What blocks sight and sound.
    walls: Option<Box<dyn Space>>,
}

struct Polygon {
    centre: Place,
    corners: Vec<Place>,
    /// To the farthest corner.
    radius: f32,
}

/// Why some polygons are no navigation mesh, or a link does not fit it.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("{0}")]
pub struct MeshError(String);

/// How far off the mesh a place may lie. Up and down, that is less than half a floor.
const TOLERANCE: PointSampleDistance3d = PointSampleDistance3d {
    horizontal_distance: 1.0,
    distance_above: 1.0,
    distance_below: 1.0,
    vertical_preference_ratio: 2.0,
    animation_link_max_vertical_distance: 1.0,
};

impl NavMesh {
    /// Takes convex polygons, each a list of positions in `vertices` in either direction. Those that share two vertices are joined.
    /// The vertices must lie in one area.
    pub fn new(
        vertices: &[Place],
        polygons: impl IntoIterator<Item = impl AsRef<[usize]>>,
    ) -> Result<Self, MeshError> {
        let area = vertices
            .first()
            .map(|vertex| vertex.area())
            .filter(|&area| vertices.iter().all(|vertex| vertex.area() == area));
        let area =
            area.ok_or_else(|| MeshError("a mesh needs vertices, all in one area".to_owned()))?;
        let points: Vec<_> = vertices.iter().copied().map(point).collect();
        let polygons: Vec<_> = polygons
            .into_iter()
            .map(|corners| anticlockwise(corners.as_ref(), &points))
            .collect();
        // Each polygon is a type of its own, so that it can be given a cost.
        let mesh = NavigationMesh::<XYZ> {
            vertices: points.clone(),
            polygon_type_indices: (0..polygons.len()).collect(),
            polygons: polygons.clone(),
            height_mesh: None,
        };
        let mesh = mesh
            .validate()
            .map_err(|fault| MeshError(fault.to_string()))?;
        let mut ground = Archipelago::new(ArchipelagoOptions {
            point_sample_distance: TOLERANCE,
            ..ArchipelagoOptions::from_agent_radius(0.5)
        });
        ground.add_island(Island::new(Transform::default(), Arc::new(mesh)));
        ground.update(0.0);
        let polygon = |corners: &Vec<usize>| {
            let centre =
                corners.iter().map(|&corner| points[corner]).sum::<Vec3>() / corners.len() as f32;
            Polygon {
                centre: place(area, centre),
                corners: corners.iter().map(|&corner| vertices[corner]).collect(),
                radius: corners
                    .iter()
                    .map(|&corner| points[corner].distance(centre))
                    .fold(0.0, f32::max),
            }
        };
        Ok(Self {
            area,
            ground,
            polygons: polygons.iter().map(polygon).collect(),
            walls: None,
        })
    }

    /// Joins two places on the mesh both ways, as a ladder or a jump does. It is walked in a straight line.
    pub fn link(&mut self, a: Place, b: Place) -> Result<(), MeshError> {
        let on_mesh = |end: Place| {
            let found = self
                .ground
                .sample_point(point(end), &TOLERANCE)
                .ok()
                .filter(|_| end.area() == self.area);
            found
                .map(|found| found.point())
                .ok_or_else(|| MeshError(format!("{end} is not on the mesh")))
        };
        let (a, b) = (on_mesh(a)?, on_mesh(b)?);
        self.ground.add_animation_link(AnimationLink {
            start_edge: (a, a),
            end_edge: (b, b),
            kind: 0,
            cost: a.distance(b),
            bidirectional: true,
        });
        self.ground.update(0.0);
        Ok(())
    }

    /// Lets `walls` say what blocks sight and sound, which a mesh does not know. Otherwise only floors block sight.
    #[must_use]
    pub fn with_walls(self, walls: impl Space) -> Self {
        Self {
            walls: Some(Box::new(walls)),
            ..self
        }
    }

    /// `costs` has the multipliers of the polygons that differ from 1.
    fn find(&self, from: Place, to: Place, costs: &HashMap<usize, f32>) -> Option<Vec<Place>> {
        let [start, end] = [from, to].map(|end| {
            self.ground
                .sample_point(point(end), &TOLERANCE)
                .ok()
                .filter(|_| end.area() == self.area)
        });
        let steps = self
            .ground
            .find_path(&start?, &end?, costs, PermittedAnimationLinks::All)
            .ok()?;
        let points = steps.into_iter().flat_map(|step| match step {
            PathStep::Waypoint(point) => [point, point],
            PathStep::AnimationLink {
                start_point,
                end_point,
                ..
            } => [start_point, end_point],
        });
        let mut places: Vec<_> = [from]
            .into_iter()
            .chain(points.map(|point| place(self.area, point)))
            .collect();
        places.dedup();
        Some(places)
    }
}

impl Navigator for NavMesh {
    fn route(&self, from: Place, to: Place, costs: &dyn PlaceCosts) -> Vec<Place> {
        let Some(mut way) = self.find(from, to, &HashMap::new()) else {
            return Vec::new();
        };
        // Only polygons that a cheaper route could touch are worth pricing.
        let (plain, least) = (costs.explain_walk(&way), costs.least_multiplier().max(1e-6));
        let longest = plain.total() as f32 / least;
        if longest > plain.length as f32 * 1.001 {
            let is_within_reach = |polygon: &Polygon| {
                let via = [from, to]
                    .map(|end| polygon.centre.distance(end).unwrap_or(0.0) - polygon.radius);
                via[0] + via[1] <= longest
            };
            let near = self
                .polygons
                .iter()
                .enumerate()
                .filter(|(_, polygon)| is_within_reach(polygon));
            let priced =
                near.map(|(index, polygon)| (index, polygon.cost(costs).max(least).min(1e9)));
            let felt = self.find(from, to, &priced.filter(|&(_, cost)| cost != 1.0).collect());
            way = felt
                .filter(|felt| costs.explain_walk(felt).total() < plain.total())
                .unwrap_or(way);
        }
        way.split_off(1)
    }
}

impl Polygon {
    fn cost(&self, costs: &dyn PlaceCosts) -> f32 {
        let sides = self.corners.iter().zip(self.corners.iter().cycle().skip(1));
        let middles = sides.map(|(&a, &b)| place(a.area(), point(a).midpoint(point(b))));
        let sum: f32 = middles
            .chain([self.centre])
            .map(|place| costs.multiplier_at(place))
            .sum();
        sum / (self.corners.len() + 1) as f32
    }
}

impl Space for NavMesh {
    fn sees(&self, from: Place, to: Place) -> bool {
        self.walls.as_ref().map_or_else(
            || from.distance_on_floor(to).is_some(),
            |walls| walls.sees(from, to),
        )
    }

    fn hears(&self, source: Place, range: f32, listeners: &[Place], is_heard: &mut [bool]) {
        if let Some(walls) = &self.walls {
            walls.hears(source, range, listeners, is_heard);
        }
    }

    fn navigator(&self) -> Option<&dyn Navigator> {
        Some(self)
    }
}

impl fmt::Debug for NavMesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "NavMesh({} polygons)", self.polygons.len())
    }
}

/// A vertex that does not exist is left for `landmass` to report.
fn anticlockwise(corners: &[usize], points: &[Vec3]) -> Vec<usize> {
    let at = |corner: usize| {
        points
            .get(corner)
            .map(|point| point.truncate())
            .unwrap_or_default()
    };
    let sides = corners.iter().zip(corners.iter().cycle().skip(1));
    let area: f32 = sides
        .map(|(&a, &b)| (at(a) - at(corners[0])).perp_dot(at(b) - at(corners[0])))
        .sum();
    match area < 0.0 {
        true => corners.iter().rev().copied().collect(),
        false => corners.to_vec(),
    }
}

fn point(place: Place) -> Vec3 {
    Vec3::new(place.x(), place.y(), place.z())
}

/// All points lie between vertices, which were places.
fn place(area: AreaId, point: Vec3) -> Place {
    Place::new(area, point.x, point.y)
        .and_then(|place| place.with_z(point.z))
        .unwrap_or_default()
}
