//! Operators that the user makes: from closures, and with their products checked.

use crosslsa_core::{Dense, Error, Operator, Panel, Result, Shape, Vectors, ensure_product};
use crosslsa_kernels::{Block, Layout, seeded};

/// The operator of a matrix A of `rows` and `columns`, from its `product` A x and its `transposed_product` Aᵀ y.
/// Each takes several vectors at once, one a column.
pub fn from_fn<P, T>((rows, columns): (usize, usize), product: P, transposed_product: T) -> impl Operator
where
    P: Fn(&Dense<f64>) -> Result<Dense<f64>> + Sync,
    T: Fn(&Dense<f64>) -> Result<Dense<f64>> + Sync,
{
    Closures { shape: Shape::new(rows, columns), product, transposed_product }
}

struct Closures<P, T> {
    shape: Shape,
    product: P,
    transposed_product: T,
}

impl<P, T> Operator for Closures<P, T>
where
    P: Fn(&Dense<f64>) -> Result<Dense<f64>> + Sync,
    T: Fn(&Dense<f64>) -> Result<Dense<f64>> + Sync,
{
    fn shape(&self) -> Shape {
        self.shape
    }

    fn product(&self, x: &Vectors) -> Result<Vectors> {
        (self.product)(&x.to_double()).map(Vectors::Double)
    }

    fn transposed_product(&self, y: &Vectors) -> Result<Vectors> {
        (self.transposed_product)(&y.to_double()).map(Vectors::Double)
    }
}

/// An operator that is not trusted. Its magnitude is measured, and each product is checked.
pub(crate) struct Checked<'a> {
    operator: &'a dyn Operator,
    shape: Shape,
    magnitude: f64,
}

/// A fixed random vector.
fn probe(length: usize) -> Dense<f64> {
    Block::random(&Layout::new(length, 1), 1, &mut seeded(0)).to_dense()
}

impl<'a> Checked<'a> {
    /// Also fails if the two products are not each other's transposes, for a solver would then never converge.
    pub fn new(operator: &'a dyn Operator) -> Result<Self> {
        if operator.team().is_some() {
            return Err(Error::invalid("an operator that is spread over processes goes to a `Solver`"));
        }
        let (checked, mut image) = Self::probed(operator)?;
        if checked.magnitude == 0.0 {
            return Ok(checked);
        }
        // With y = A x, xᵀ(Aᵀ y) = yᵀy.
        image.values_mut().iter_mut().for_each(|value| *value /= checked.magnitude);
        let direct: f64 = image.values().iter().map(|value| value * value).sum();
        let (x, back) =
            (probe(checked.shape.columns), checked.transposed_product(&image.into())?.into_double());
        let terms = || x.values().iter().zip(back.values()).map(|(x, back)| x * (back / checked.magnitude));
        if (terms().sum::<f64>() - direct).abs() > 1e-2 * terms().map(f64::abs).sum::<f64>() {
            let cause = "its transposed product is not that of the transpose".to_owned();
            return Err(Error::Component { component: "the operator".to_owned(), cause });
        }
        Ok(checked)
    }

    /// The operator with its magnitude, and the product that gave that.
    pub fn probed(operator: &'a dyn Operator) -> Result<(Self, Dense<f64>)> {
        let checked = Self { operator, shape: operator.shape(), magnitude: 0.0 };
        let image = match checked.shape.short() {
            0 => Dense::default(),
            _ => checked.product(&probe(checked.shape.columns).into())?.into_double(),
        };
        let magnitude = image.values().iter().fold(0.0, |most: f64, value| most.max(value.abs()));
        Ok((Self { magnitude, ..checked }, image))
    }
}

impl Operator for Checked<'_> {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn product(&self, x: &Vectors) -> Result<Vectors> {
        let product = self.operator.product(x)?;
        ensure_product(&product, (self.shape.rows, x.size().1))?;
        Ok(product)
    }

    fn transposed_product(&self, y: &Vectors) -> Result<Vectors> {
        let product = self.operator.transposed_product(y)?;
        ensure_product(&product, (self.shape.columns, y.size().1))?;
        Ok(product)
    }

    fn gram_product(&self, panel: Panel) -> Result<()> {
        self.operator.gram_product(panel)
    }

    fn gram_matrix(&self, single: bool) -> Option<Dense<f64>> {
        self.operator.gram_matrix(single)
    }

    fn magnitude(&self) -> f64 {
        self.magnitude
    }
}
