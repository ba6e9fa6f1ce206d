//! Blocks that are still being written, and how they become trees.

use std::collections::BTreeMap;
use std::mem;

use super::{End, Landing};
use crate::tree::*;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct BlockId(usize);

pub(super) enum Piece {
    Stmt(Stmt),
    Block(BlockId),
    If { links: Vec<Link>, then: BlockId, otherwise: BlockId },
    Match { scrutinee: Expr, arms: Vec<(MatchArm, BlockId)> },
    LetElse { binding: Box<Let>, otherwise: BlockId },
}

#[derive(Default)]
pub(super) struct Drafts(Vec<Vec<Piece>>);

impl Drafts {
    pub fn add(&mut self) -> BlockId {
        self.0.push(Vec::new());
        BlockId(self.0.len() - 1)
    }

    pub fn push(&mut self, end: &End, piece: Piece) {
        if let Some(block) = end.blocks.last() {
            self.0[block.0].push(piece);
        }
    }

    pub fn finish(
        &mut self,
        root: BlockId,
        jumps: &BTreeMap<Landing, PointId>,
        is_label: &[bool],
    ) -> Block {
        let mut finisher = Finisher { drafts: self, jumps, is_label };
        let mut block = finisher.block(root, None);
        block.for_each_child_mut(&mut |expr, _| {
            expr.rewrite(&mut |inner| {
                if let Some(point) = finisher.landing(inner) {
                    inner.kind = Kind::Transition(point);
                }
            });
        });
        block
    }
}

struct Finisher<'a> {
    drafts: &'a mut Drafts,
    jumps: &'a BTreeMap<Landing, PointId>,
    is_label: &'a [bool],
}

impl Finisher<'_> {
    fn landing(&self, expr: &Expr) -> Option<PointId> {
        match &expr.kind {
            Kind::Jump(jump) => {
                self.jumps.get(&Landing { target: jump.target, is_break: jump.is_break }).copied()
            }
            Kind::Transition(point) => Some(*point),
            _ => None,
        }
    }

    fn is_goto(&self, piece: &Piece) -> bool {
        let Piece::Stmt(Stmt::Expr { expr, .. }) = piece else { return false };
        self.landing(expr).is_some_and(|point| self.is_label[point.0])
    }

    /// A block that ends its parent is merged into it. A jump after a block moves inside, so that
    /// it can be merged too: its locals still drop before the next arm runs.
    fn block(&mut self, id: BlockId, then: Option<Piece>) -> Block {
        let mut pieces = mem::take(&mut self.drafts.0[id.0]);
        pieces.extend(then);
        pieces.retain(
            |piece| !matches!(piece, Piece::Block(inner) if self.drafts.0[inner.0].is_empty()),
        );
        let goto = match pieces.as_slice() {
            [.., Piece::Block(_), last] if self.is_goto(last) => pieces.pop(),
            _ => None,
        };
        let last = pieces.pop_if(|last| matches!(last, Piece::Block(_)));
        let mut stmts: Vec<_> = pieces.into_iter().map(|piece| self.stmt(piece)).collect();
        if let Some(Piece::Block(inner)) = last {
            let mut inner = self.block(inner, goto).stmts;
            if let ([Stmt::Reopen(outer)], [Stmt::Reopen(more), ..]) =
                (stmts.as_mut_slice(), inner.as_mut_slice())
            {
                outer.append(more);
            }
            let has_items = |stmts: &[Stmt]| stmts.iter().any(|stmt| matches!(stmt, Stmt::Item(_)));
            if has_items(&inner) {
                stmts.push(Stmt::unit(Expr::block(Block::of(inner, None))));
            } else {
                stmts.extend(inner);
            }
        }
        Block::of(stmts, None)
    }

    fn stmt(&mut self, piece: Piece) -> Stmt {
        let expr = match piece {
            Piece::Stmt(stmt) => return stmt,
            Piece::Block(inner) => Expr::block(self.block(inner, None)),
            Piece::If { links, then, otherwise } => {
                let (then, otherwise) = (self.block(then, None), self.block(otherwise, None));
                let otherwise = (!otherwise.stmts.is_empty()).then(|| Expr::block(otherwise));
                Expr::generated(Kind::If(Box::new(If { links, then, otherwise })))
            }
            Piece::Match { scrutinee, arms } => {
                let finish =
                    |(arm, body)| MatchArm { body: Expr::block(self.block(body, None)), ..arm };
                Expr::matching(scrutinee, arms.into_iter().map(finish).collect())
            }
            Piece::LetElse { binding, otherwise } => {
                return Stmt::Let(Box::new(Let {
                    otherwise: Some(self.block(otherwise, None)),
                    ..*binding
                }));
            }
        };
        Stmt::unit(expr)
    }
}
