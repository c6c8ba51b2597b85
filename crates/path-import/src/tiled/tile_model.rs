//! The parts of a Tiled map that bear on grids, as the JSON form spells them, and the XML form read
//! into the same. They are apart from those for paths, so that no fault here keeps a path from a game.

use roxmltree::Node;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::tmx::{children, number, text};
use crate::ImportError;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Map<'a> {
    pub(super) orientation: Option<String>,
    pub(super) tilewidth: f64,
    pub(super) tileheight: f64,
    #[serde(borrow)]
    pub(super) layers: Vec<Layer<'a>>,
}

/// A tile layer, a group, or a chunk of an infinite map's layer.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Layer<'a> {
    pub(super) name: Option<String>,
    pub(super) id: Option<f64>,
    pub(super) class: Option<String>,
    pub(super) offsetx: f64,
    pub(super) offsety: f64,
    /// These four are counted in tiles.
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) width: f64,
    pub(super) height: f64,
    pub(super) encoding: Option<String>,
    pub(super) compression: Option<String>,
    #[serde(borrow)]
    pub(super) data: Option<Data<'a>>,
    pub(super) chunks: Option<Vec<Layer<'a>>>,
    pub(super) layers: Vec<Layer<'a>>,
}

/// Tiles that have not been decoded yet.
#[derive(Clone, Copy, Deserialize)]
#[serde(from = "&'a RawValue", bound(deserialize = "'de: 'a"))]
pub(super) enum Data<'a> {
    /// An array or a string.
    Json(&'a str),
    /// The element that holds text or `<tile>`s.
    Xml(Node<'a, 'a>),
}

impl<'a> From<&'a RawValue> for Data<'a> {
    fn from(raw: &'a RawValue) -> Self {
        Self::Json(raw.get())
    }
}

impl<'a> Map<'a> {
    pub(super) fn from_xml(root: Node<'a, 'a>) -> Result<Self, ImportError> {
        Ok(Self {
            orientation: text(root, "orientation"),
            tilewidth: number(root, "tilewidth")?.unwrap_or_default(),
            tileheight: number(root, "tileheight")?.unwrap_or_default(),
            layers: layers(root, number(root, "infinite")? == Some(1.0))?,
        })
    }
}

fn layers<'a>(parent: Node<'a, 'a>, is_infinite: bool) -> Result<Vec<Layer<'a>>, ImportError> {
    let layer = |node: Node<'a, 'a>| {
        let data = children(node, "data").next();
        let chunk = |node: Node<'a, 'a>| {
            Ok(Layer {
                data: Some(Data::Xml(node)),
                ..attributes(node)?
            })
        };
        let chunks = data.map(|data| {
            children(data, "chunk")
                .map(chunk)
                .collect::<Result<Vec<_>, ImportError>>()
        });
        Ok(Layer {
            encoding: data.and_then(|data| text(data, "encoding")),
            compression: data.and_then(|data| text(data, "compression")),
            data: data.map(Data::Xml),
            chunks: chunks
                .transpose()?
                .filter(|chunks| is_infinite || !chunks.is_empty()),
            layers: layers(node, is_infinite)?,
            ..attributes(node)?
        })
    };
    (parent
        .children()
        .filter(|node| node.has_tag_name("layer") || node.has_tag_name("group")))
    .map(layer)
    .collect()
}

fn attributes<'a>(node: Node<'_, '_>) -> Result<Layer<'a>, ImportError> {
    let or_zero = |name: &str| number(node, name).map(Option::unwrap_or_default);
    Ok(Layer {
        name: text(node, "name"),
        id: number(node, "id")?,
        class: text(node, "class"),
        offsetx: or_zero("offsetx")?,
        offsety: or_zero("offsety")?,
        x: or_zero("x")?,
        y: or_zero("y")?,
        width: or_zero("width")?,
        height: or_zero("height")?,
        ..Layer::default()
    })
}
