//! The arguments of the attribute, and what else a function is compiled for.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Ident, Token, Type, parse_quote};

/// What `#[generator]` puts before its arguments. It is `#[async_fn]` in all else.
const GENERATOR: &str = "__generator";

/// What the attribute on a module gives a function that is in no `impl` or trait.
pub const FREE_FUNCTION: &str = "__free";

/// The arguments of `#[generator(arguments)]`, as those of `#[async_fn]`.
pub fn generator_arguments(arguments: TokenStream) -> TokenStream {
    let word = Ident::new(GENERATOR, Span::call_site());
    quote!(#word, #arguments)
}

#[derive(Clone, Default)]
pub struct Options {
    /// Return an `impl Future` and no more, even from `main`.
    pub future: bool,
    /// Make the machine `Clone`.
    pub clone: bool,
    /// Make the machine print its locals.
    pub debug: bool,
    /// Make the machine `Unpin`.
    pub unpin: bool,
    /// Make the machine a `Snapshot`.
    pub serde: bool,
    /// The function may not await, and is resumed by hand.
    pub is_generator: bool,
    /// The function is known to be in no `impl` or trait.
    pub is_free: bool,
    /// Set for a generator or a stream.
    pub yields: Option<Type>,
    pub resumes: Option<Type>,
    /// Describe the machine to dumps and recordings. It comes from a feature of `coro-core`.
    pub inspect: bool,
    /// The function is an `async fn` without our attribute, which is being explained.
    pub native: bool,
    /// The body is that of an `async move` block, which takes only the parameters that it names.
    pub is_instrumented: bool,
    /// What the user's crate depends on.
    pub dependencies: Dependencies,
    /// As they were written.
    pub arguments: TokenStream,
}

/// Answers whether the user's crate depends on a crate of this name. By default it depends on all.
#[derive(Clone, Copy)]
pub struct Dependencies(pub fn(&str) -> bool);

impl Default for Dependencies {
    fn default() -> Self {
        Self(|_| true)
    }
}

impl Options {
    /// Keeps what comes before a mistake, so that the function still gets its type.
    pub fn read(&mut self, arguments: &TokenStream) -> syn::Result<()> {
        self.arguments = arguments.clone();
        let parsed = (|input: ParseStream<'_>| self.read_each(input)).parse2(arguments.clone());
        if self.is_generator && self.yields.is_none() {
            self.yields = Some(parse_quote!(()));
        }
        // No task polls a generator, so it is in no await tree.
        self.inspect &= !self.is_generator;
        parsed
    }

    fn read_each(&mut self, input: ParseStream<'_>) -> syn::Result<()> {
        while !input.is_empty() {
            let expected = match self.is_generator {
                true => {
                    "expected `yields = T`, `resumes = R`, `clone`, `debug`, `unpin` or `serde`"
                }
                false => "expected `yields = T`, `clone`, `debug`, `unpin`, `serde` or `future`",
            };
            let word: Ident = input.parse().map_err(|_| input.error(expected))?;
            match word.to_string().as_str() {
                GENERATOR => self.is_generator = true,
                FREE_FUNCTION => self.is_free = true,
                "future" if !self.is_generator => self.future = true,
                "clone" => self.clone = true,
                "debug" => self.debug = true,
                "unpin" => self.unpin = true,
                "serde" => self.serde = true,
                "yields" => read_type(&word, input, &mut self.yields)?,
                "resumes" if self.is_generator => read_type(&word, input, &mut self.resumes)?,
                _ => return Err(syn::Error::new(word.span(), expected)),
            }
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(())
    }

    /// The argument for whose sake the locals have to be by value.
    pub fn by_value_for(&self) -> Option<&'static str> {
        [(self.clone, "clone"), (self.unpin, "unpin"), (self.serde, "serde")]
            .into_iter()
            .find_map(|(is_set, word)| is_set.then_some(word))
    }

    pub fn is_stream(&self) -> bool {
        self.yields.is_some() && !self.is_generator
    }

    pub fn is_by_value(&self) -> bool {
        self.by_value_for().is_some()
    }
}

fn read_type(word: &Ident, input: ParseStream<'_>, ty: &mut Option<Type>) -> syn::Result<()> {
    if input.parse::<Option<Token![=]>>()?.is_none() {
        return Err(syn::Error::new(word.span(), format!("write its type, as in `{word} = u32`")));
    }
    match ty.replace(input.parse()?) {
        Some(_) => Err(syn::Error::new(word.span(), format!("`{word}` is given twice"))),
        None => Ok(()),
    }
}

/// For the way through `lower_in_edition!`.
impl ToTokens for Options {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { future, inspect, arguments, .. } = self;
        tokens.extend(quote!(#future #inspect (#arguments)));
    }
}

impl Parse for Options {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let flag = || input.parse::<syn::LitBool>().map(|flag| flag.value);
        let mut options = Self { future: flag()?, inspect: flag()?, ..Self::default() };
        options.read(&input.parse::<proc_macro2::Group>()?.stream())?;
        Ok(options)
    }
}
